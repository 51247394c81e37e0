# What runs engine code on the Lua host. What reads bytecode is tested under each version of Lua that is installed.
if(NOT TARGET anyorder-lua)
    return()
endif()

foreach(name descriptions no_ops sounds)
    add_shell_test(lua_engine/${name} ${name}.sh anyorder)
endforeach()
add_shell_test(lua_engine/anyorder/skeleton skeleton.sh anyorder)
if(TARGET anyorder-other-lua)
    add_shell_test(lua_engine/anyorder-other-lua/skeleton skeleton.sh anyorder-other-lua)
endif()
