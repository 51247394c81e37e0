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

# Sorts NODE_SOURCES into what is to be compiled and what came compiled. `empty` is a source with nothing in it.
function(_anyorder_sort_node_sources name empty)
    set(sources "${empty}")
    set(objects "")
    set(archives "")
    foreach(file IN LISTS MODEL_NODE_SOURCES)
        set(path "${file}")
        if(NOT file MATCHES "^\\$<")
            get_filename_component(path "${file}" ABSOLUTE)
            # As CMake has it, one that is not among the sources is made by the build.
            if(NOT EXISTS "${path}")
                get_filename_component(path "${file}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
            endif()
        endif()
        if(file MATCHES "\\.so(\\.[0-9.]+)?$")
            message(FATAL_ERROR "anyorder_add_model(${name}): NODE_SOURCES names the shared library ${file}, which cannot "
                "be isolated. Name its sources or its archive there, or move it to LIBRARIES.")
        elseif(file MATCHES "\\.o$|^\\$<TARGET_OBJECTS:")
            list(APPEND objects "${path}")
        elseif(file MATCHES "\\.a$|^\\$<TARGET_(LINKER_)?FILE:")
            list(APPEND archives "${path}")
        else()
            list(APPEND sources "${file}")
        endif()
    endforeach()
    set(node_sources "${sources}" PARENT_SCOPE)
    set(node_objects "${objects}" PARENT_SCOPE)
    set(node_archives "${archives}" PARENT_SCOPE)
endfunction()

# An empty program that links the model's LIBRARIES, for the map that tells which files they are.
function(_anyorder_add_link_map program map)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/anyorder-empty.main.c")
    file(CONFIGURE OUTPUT "${source}" CONTENT "int main(void) { return 0; }\n")
    add_executable(${program} EXCLUDE_FROM_ALL "${source}")
    target_compile_options(${program} PRIVATE -fno-lto)
    target_link_libraries(${program} PRIVATE anyorder::anyorder ${MODEL_LIBRARIES})
    target_link_options(${program} PRIVATE -fuse-ld=bfd -Wl,--unresolved-symbols=ignore-all "SHELL:-Xlinker \"-Map=${map}\"")
    set_target_properties(${program} PROPERTIES LINKER_TYPE BFD INTERPROCEDURAL_OPTIMIZATION OFF
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles")
    if(MODEL_IS_CXX)
        set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
endfunction()

# Compiles the sources as the objects `variant`-nodes, with the further options.
function(_anyorder_compile_node_sources name variant sources)
    set(prelude "${CMAKE_CURRENT_BINARY_DIR}/${name}-prelude.h")
    _anyorder_write_node_prelude("${prelude}")
    # An optimizer inlines and reshapes what it sees all uses of, and then there is nothing left to name.
    set(plainly "")
    if(MODEL_WRAP OR MODEL_EXPOSE)
        set(plainly -O0 -ffunction-sections -fno-builtin)
    endif()
    _anyorder_compile_objects(${variant}-nodes "${sources}" ${ARGN} ${plainly} -fno-lto -U_FORTIFY_SOURCE
        "SHELL:-include \"${prelude}\"")
    # Otherwise g++ makes the statics of inline functions "unique", and the model's cannot give way to the node's.
    foreach(objects ${variant}-nodes ${variant}-objects)
        target_compile_options(${objects} PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>")
    endforeach()
endfunction()

# Adds them to the interface library `variant`, compiled with the further options. It reads the caller's MODEL_ variables.
function(_anyorder_add_node_code name variant)
    find_program(ANYORDER_GNU_LINKER NAMES ld.bfd ld REQUIRED)
    find_program(ANYORDER_GNU_NM nm REQUIRED)
    find_program(ANYORDER_GNU_OBJCOPY objcopy REQUIRED)
    find_program(ANYORDER_GNU_OBJDUMP objdump REQUIRED)
    find_program(ANYORDER_GNU_CXXFILT c++filt REQUIRED)
    set(here "${CMAKE_CURRENT_BINARY_DIR}")
    file(CONFIGURE OUTPUT "${here}/anyorder-empty.c" CONTENT "typedef int anyorder_empty;\n")
    _anyorder_sort_node_sources(${name} "${here}/anyorder-empty.c")
    _anyorder_compile_node_sources(${name} ${variant} "${node_sources}" ${ARGN})

    # What the variants have in common is done, and said, for the first.
    set(map "${here}/${name}-libraries.map")
    set(is_first OFF)
    if(NOT TARGET ${name}-link-map)
        set(is_first ON)
        _anyorder_add_link_map(${name}-link-map "${map}")
    endif()
    set(link_folder "${here}")
    if(CMAKE_GENERATOR MATCHES Ninja)
        set(link_folder "${CMAKE_BINARY_DIR}")
    endif()

    set(linked "${here}/${variant}-nodes.o")
    set(guards "${here}/${variant}-guards.c")
    set(scripts link_node_code.cmake node_calls.cmake node_libraries.cmake library_calls.cmake write_guards.cmake
        symbols.cmake pure_names.txt pure_libc_names.txt node_code.ld)
    list(TRANSFORM scripts PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
    list(GET scripts 0 script)
    list(PREPEND node_objects "$<TARGET_OBJECTS:${variant}-nodes>")
    foreach(list MODEL_WRAP MODEL_EXPOSE MODEL_PURE_FUNCTIONS node_objects node_archives)
        list(JOIN ${list} "$<SEMICOLON>" ${list}_argument)
    endforeach()
    string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" object_targets "${node_objects}")
    list(TRANSFORM object_targets REPLACE "^TARGET_OBJECTS:" "")
    add_custom_command(OUTPUT "${linked}" "${guards}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DMODEL=${name}" "-DOUTPUT=${linked}" "-DGUARDS=${guards}" "-DREPORTS=${is_first}"
            "-DWRAP=${MODEL_WRAP_argument}" "-DEXPOSE=${MODEL_EXPOSE_argument}" "-DPURE_FUNCTIONS=${MODEL_PURE_FUNCTIONS_argument}"
            "-DNODE_OBJECTS=${node_objects_argument}" "-DNODE_ARCHIVES=${node_archives_argument}"
            "-DMODEL_OBJECTS=$<TARGET_OBJECTS:${variant}-objects>" "-DLINK_MAP=${map}" "-DLINK_FOLDER=${link_folder}"
            "-DSTAND_INS=$<TARGET_FILE:anyorder::isolate>" "-DLINKER=${ANYORDER_GNU_LINKER}" "-DNM=${ANYORDER_GNU_NM}"
            "-DOBJCOPY=${ANYORDER_GNU_OBJCOPY}" "-DOBJDUMP=${ANYORDER_GNU_OBJDUMP}" "-DCXXFILT=${ANYORDER_GNU_CXXFILT}"
            -P "${script}"
        DEPENDS ${object_targets} ${variant}-objects ${name}-link-map anyorder::isolate ${scripts}
            ${node_objects} ${node_archives} "$<TARGET_OBJECTS:${variant}-objects>")
    add_library(${variant}-guards STATIC EXCLUDE_FROM_ALL "${guards}")
    target_compile_options(${variant}-guards PRIVATE -w -fno-lto)
    set_source_files_properties("${linked}" PROPERTIES EXTERNAL_OBJECT ON)
    # The guards and the stand-ins each refer to the other.
    target_link_libraries(${variant} INTERFACE "${linked}" -Wl,-u,anyorder_refused_names ${variant}-guards anyorder::isolate)
endfunction()
