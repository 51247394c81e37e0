# Writes the C file GUARDS for link_node_code.cmake: a function that stops the run for each name in all_refused, a guard
# for each in `guarded`, and the lists of hosts/native/isolate/guards.h.

# A guard passes on whatever arguments it was given, which C cannot do.
set(guards_head [[
/* Made by anyorder_add_model(). */
long anyorder_refuse(int place, void *caller);
#if defined __x86_64__
#define CHOOSE(node, real) "endbr64\n cmpq $0, anyorder_entered(%rip)\n jne " node "\n jmp *" real "(%rip)\n"
#elif defined __aarch64__
#define LOAD(variable) "adrp x16, " variable "\n ldr x16, [x16, :lo12:" variable "]\n"
#define CHOOSE(node, real) "hint 34\n" LOAD("anyorder_entered") "cbz x16, 1f\n b " node "\n 1: " LOAD(real) "br x16\n"
#else
#define CHOOSE(node, real) ".error \"node code may call LIBRARIES only on x86-64 and AArch64: use NODE_SOURCES\"\n"
#endif
#define GUARD(name, node, real) \
    __asm__(".pushsection .text\n .p2align 4\n .globl " name "\n .type " name ", %function\n" name ":" \
            CHOOSE(node, real) ".popsection");
]])

# What node code calls in place of the function.
function(replacement_of replacement name)
    list(FIND all_refused ${name} place)
    if(name IN_LIST WRAP)
        set(${replacement} ao_wrap_${name} PARENT_SCOPE)
    elseif(place LESS 0)
        set(${replacement} anyorder_node_${name} PARENT_SCOPE)
    else()
        set(${replacement} anyorder_refused_${place} PARENT_SCOPE)
    endif()
endfunction()

function(quote_each quoted)
    list(TRANSFORM ARGN REPLACE ".+" "\"\\0\", ")
    list(JOIN ARGN "" ARGN)
    set(${quoted} "${ARGN}" PARENT_SCOPE)
endfunction()

function(write_guards)
    set(code "${guards_head}")
    set(place 0)
    foreach(name IN LISTS all_refused)
        string(APPEND code "long anyorder_refused_${place}(void) { return anyorder_refuse(${place}, __builtin_return_address(0)); }\n")
        math(EXPR place "${place} + 1")
    endforeach()
    # Each real function that the program would link is still named, so that one that nothing defines is an error.
    set(linked ${refused} ${guarded_in_members})
    set(names ${linked} ${guarded})
    list(REMOVE_DUPLICATES names)
    set(table "")
    foreach(name IN LISTS names)
        string(MAKE_C_IDENTIFIER "${name}" id)
        if(name IN_LIST linked)
            string(APPEND code "void linked_${id}(void) __asm__(\"${name}\");\nvoid *anyorder_real_${id} = linked_${id};\n")
        else()
            string(APPEND code "void *anyorder_real_${id};\n")
        endif()
        if(name IN_LIST guarded)
            replacement_of(replacement ${name})
            string(APPEND code "GUARD(\"anyorder_guard_${name}\", \"${replacement}\", \"anyorder_real_${id}\")\n"
                "void entry_${id}(void) __asm__(\"anyorder_guard_${name}\");\n")
            string(APPEND table "    {\"${name}\", entry_${id}, &anyorder_real_${id}},\n")
        endif()
    endforeach()
    show_functions(shown ${all_refused})
    quote_each(shown ${shown})
    quote_each(libraries ${guarded_libraries})
    file(WRITE "${GUARDS}" "${code}const char *const anyorder_refused_names[] = {${shown}0};\n"
        "const char *const anyorder_guarded_libraries[] = {${libraries}0};\n"
        "const struct { const char *name; void *entry, **real; } anyorder_guards[] = {\n${table}    {0}};\n")
endfunction()
