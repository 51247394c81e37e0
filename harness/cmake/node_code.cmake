# Compiles a model's NODE_SOURCES, and links them into one object whose globals and library calls are a node's own.
include_guard(GLOBAL)

# Writes the header that is read before each of them.
function(_anyorder_write_node_prelude path)
    set(prelude "/* Made by anyorder_add_model(). */\n")
    # A static function can only be replaced if its callers refer to it by name.
    foreach(function IN LISTS MODEL_WRAP)
        string(APPEND prelude "__asm__(\".globl ${function}\");\n")
    endforeach()
    # Strings must be compiled here, and not taken from the C++ library, for their memory to be the node's.
    string(APPEND prelude "#if defined __cplusplus && __has_include(<bits/c++config.h>)\n#include <bits/c++config.h>\n"
        "#undef _GLIBCXX_EXTERN_TEMPLATE\n#define _GLIBCXX_EXTERN_TEMPLATE (-1)\n#endif\n")
    file(CONFIGURE OUTPUT "${path}" CONTENT "${prelude}")
endfunction()

# Adds them to the interface library `variant`, compiled with the further options. It reads the caller's MODEL_ variables.
function(_anyorder_add_node_code name variant)
    find_program(ANYORDER_GNU_LINKER NAMES ld.bfd ld REQUIRED)
    find_program(ANYORDER_GNU_NM nm REQUIRED)
    find_program(ANYORDER_GNU_OBJCOPY objcopy REQUIRED)
    find_program(ANYORDER_GNU_OBJDUMP objdump REQUIRED)
    set(prelude "${CMAKE_CURRENT_BINARY_DIR}/${name}-prelude.h")
    _anyorder_write_node_prelude("${prelude}")
    # An optimizer inlines and reshapes what it sees all uses of, and then there is nothing left to name.
    if(MODEL_WRAP OR MODEL_EXPOSE)
        set(plainly -O0 -ffunction-sections -fno-builtin)
    endif()
    _anyorder_compile_objects(${variant}-nodes "${MODEL_NODE_SOURCES}" ${ARGN} ${plainly} -fno-lto -U_FORTIFY_SOURCE
        "SHELL:-include \"${prelude}\"")
    # Otherwise g++ makes the statics of inline functions "unique", and the model's cannot give way to the node's.
    foreach(objects ${variant}-nodes ${variant}-objects)
        target_compile_options(${objects} PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>")
    endforeach()

    set(linked "${CMAKE_CURRENT_BINARY_DIR}/${variant}-nodes.o")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link_node_code.cmake")
    list(JOIN MODEL_WRAP "$<SEMICOLON>" wrap)
    list(JOIN MODEL_EXPOSE "$<SEMICOLON>" expose)
    add_custom_command(OUTPUT "${linked}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DMODEL=${name}" "-DOUTPUT=${linked}" "-DWRAP=${wrap}" "-DEXPOSE=${expose}"
            "-DNODE_OBJECTS=$<TARGET_OBJECTS:${variant}-nodes>" "-DMODEL_OBJECTS=$<TARGET_OBJECTS:${variant}-objects>"
            "-DSTAND_INS=$<TARGET_FILE:anyorder::isolate>" "-DLINKER=${ANYORDER_GNU_LINKER}" "-DNM=${ANYORDER_GNU_NM}"
            "-DOBJCOPY=${ANYORDER_GNU_OBJCOPY}" "-DOBJDUMP=${ANYORDER_GNU_OBJDUMP}" -P "${script}"
        DEPENDS ${variant}-nodes ${variant}-objects anyorder::isolate "${script}"
            "$<TARGET_OBJECTS:${variant}-nodes>" "$<TARGET_OBJECTS:${variant}-objects>")
    add_custom_target(${variant}-linked DEPENDS "${linked}")
    add_dependencies(${variant} ${variant}-linked)
    set_source_files_properties("${linked}" PROPERTIES EXTERNAL_OBJECT ON)
    target_link_libraries(${variant} INTERFACE "${linked}" anyorder::isolate)
endfunction()
