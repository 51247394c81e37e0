# The Lua host. What depends on the interpreter is tested under each version of Lua that is installed.
if(NOT TARGET anyorder-lua)
    return()
endif()

foreach(tool anyorder anyorder-other-lua)
    if(NOT TARGET ${tool} AND NOT tool STREQUAL anyorder)
        continue()
    endif()
    foreach(name endings frozen globals language lcov rethrown scripts tab waiting)
        add_shell_test(lua/${tool}/${name} ${name}.sh ${tool})
    endforeach()
endforeach()
foreach(name guidance histories layouts manual memory mistakes model_file nothing_less parse_tab planted_bugs repeatable
        wider_world)
    add_shell_test(lua/${name} ${name}.sh anyorder)
endforeach()
