# Models of node code that does one thing, chosen by name.
add_compile_definitions(_GNU_SOURCE)
anyorder_add_model(c-calls SOURCES model.c NODE_SOURCES calls.c PURE_FUNCTIONS getppid get*uid LIBRARIES m)
anyorder_add_model(undefined SOURCES model.c NODE_SOURCES undefined.c)
anyorder_add_model(tolerant SOURCES model.c NODE_SOURCES undefined.c TOLERATE nothing signed-integer-overflow misaligned-pointer-use)

function(add_case_library prefix type)
    add_library(case-${prefix} ${type} library.c)
    target_compile_definitions(case-${prefix} PRIVATE PREFIX=${prefix} ${ARGN})
endfunction()
add_case_library(object OBJECT)
add_case_library(archive STATIC)
add_case_library(linked STATIC)
add_case_library(indirect STATIC)
add_case_library(shared SHARED INNER=inner)
add_case_library(inner SHARED)
# Its names start as those of towlower() and its kin do.
add_case_library(tower OBJECT)
add_case_library(harmless OBJECT ONLY_PURE)
add_case_library(vouched STATIC)
target_compile_definitions(case-linked PRIVATE INNER=indirect)
target_link_libraries(case-linked PRIVATE case-indirect)
target_link_libraries(case-shared PRIVATE case-inner)
target_link_options(case-inner PRIVATE LINKER:-z,now,-z,relro)
anyorder_add_model(libraries SOURCES libraries_model.c
    NODE_SOURCES libraries.c $<TARGET_OBJECTS:case-object> $<TARGET_FILE:case-archive>
    LIBRARIES case-linked case-shared $<TARGET_OBJECTS:case-tower> $<TARGET_OBJECTS:case-harmless> case-vouched z
    WRAP getppid PURE_FUNCTIONS vouched_*)
add_dependencies(libraries-link-map case-tower case-harmless)
