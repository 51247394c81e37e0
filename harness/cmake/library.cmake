# anyorder_add_library(NAME EXPORTS pattern... SOURCES file...)
#
# Builds anyorder::NAME as one object that exports the matching symbols alone, so that no other name in it can clash with
# a user's. anyorder_NAME_parts is the same with every symbol.
function(anyorder_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 LIBRARY "" "" "EXPORTS;SOURCES")
    string(REGEX REPLACE "_anyorder$" "" target "anyorder_${name}")
    add_library(${target}_parts STATIC ${LIBRARY_SOURCES})
    target_link_libraries(${target}_parts PRIVATE anyorder_internal)

    set(whole "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
    list(TRANSFORM LIBRARY_EXPORTS PREPEND --keep-global-symbol=)
    add_custom_command(OUTPUT "${whole}"
        COMMAND "${CMAKE_LINKER}" -r --whole-archive "$<TARGET_FILE:${target}_parts>" -o "${whole}"
        COMMAND "${CMAKE_OBJCOPY}" --wildcard ${LIBRARY_EXPORTS} "${whole}"
        DEPENDS ${target}_parts VERBATIM)
    add_library(${target} STATIC "${whole}")
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    anyorder_export(${target} ${name})
endfunction()

# Makes the target anyorder::NAME, in this tree and in the installed package.
function(anyorder_export target name)
    add_library(anyorder::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    if(ANYORDER_IS_TOP_LEVEL)
        install(TARGETS ${target} EXPORT anyorder LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/anyorder")
    endif()
endfunction()
