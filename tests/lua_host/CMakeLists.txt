# What the tool does for Lua as it does for C. What depends on the interpreter is tested under each version of Lua.
if(NOT TARGET anyorder-lua)
    return()
endif()

foreach(name blame debugger stacks)
    add_shell_test(lua_host/anyorder/${name} ${name}.sh anyorder)
    if(TARGET anyorder-other-lua)
        add_shell_test(lua_host/anyorder-other-lua/${name} ${name}.sh anyorder-other-lua)
    endif()
endforeach()
foreach(name ready shrinking stored_text test_command values words)
    add_shell_test(lua_host/${name} ${name}.sh anyorder)
endforeach()
