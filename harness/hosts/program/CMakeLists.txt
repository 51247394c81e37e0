# Unmodified programs as nodes: the library anyorder::program, and the compilers that build programs for it.
# The Lua host shares the kit with these, and so links them with every symbol.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../machine/*.c)
list(FILTER sources EXCLUDE REGEX "/program/(compiler/[^/]*|doctor\\.c)$")
add_library(anyorder_program_objects OBJECT ${sources} )
target_link_libraries(anyorder_program_objects PRIVATE anyorder_internal)
# The program's exceptions and the ends of its threads unwind through simulated calls.
target_compile_options(anyorder_program_objects PRIVATE -fexceptions -fno-plt -fno-sanitize=all)
anyorder_add_library(program EXPORTS "ao_*" SOURCES "$<TARGET_OBJECTS:anyorder_program_objects>" ../kit/code.c
    ../kit/elf_file.c ../kit/fiber.c ../kit/heap.c ../kit/image.c ../kit/pure_names.c)
target_include_directories(anyorder_program_parts PRIVATE "$<TARGET_PROPERTY:anyorder_kit,BINARY_DIR>")
target_link_libraries(anyorder_program PUBLIC anyorder ${CMAKE_DL_LIBS})

file(READ node_format.h header)
file(READ compiler/node_table.c table)
string(REGEX REPLACE "#include \"[^\n]*" "" table "${table}")
string(HEX "${header}${table}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT node_table_source.c CONTENT "const char node_table_source[] = {${bytes} 0};\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS  node_format.h compiler/node_table.c)

# A node's sanitized code must suit the sanitizers' runtime in the tool that loads it.
set(cxx c++)
set(sanitizing "")
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    set(cxx "${CMAKE_C_COMPILER} --driver-mode=g++")
endif()
if(ANYORDER_HAS_LIBFUZZER)
    set(sanitizing "${CMAKE_C_COMPILER}")
endif()
add_library(anyorder_compiler_objects OBJECT compiler/command.c compiler/libraries.c compiler/main.c compiler/objects.c
    compiler/run.c  "${CMAKE_CURRENT_BINARY_DIR}/node_table_source.c")
target_link_libraries(anyorder_compiler_objects PUBLIC anyorder_kit)
target_compile_definitions(anyorder_compiler_objects PRIVATE "DEFAULT_CC=\"${CMAKE_C_COMPILER}\"" "DEFAULT_CXX=\"${cxx}\""
    "SANITIZING_COMPILER=\"${sanitizing}\"")
# A target of this kind is waited for before any object is compiled.
add_custom_target(anyorder-compilers)
foreach(name cc c++)
    add_executable(anyorder-${name})
    target_link_libraries(anyorder-${name} PRIVATE anyorder_compiler_objects)
    set_target_properties(anyorder-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
    add_dependencies(anyorder-compilers anyorder-${name})
    if(ANYORDER_IS_TOP_LEVEL)
        set_target_properties(anyorder-${name} PROPERTIES EXPORT_NAME ${name})
        install(TARGETS anyorder-${name} EXPORT anyorder)
    endif()
endforeach()
set_target_properties(anyorder-compilers PROPERTIES ANYORDER_FOLDER "${PROJECT_BINARY_DIR}/bin")
