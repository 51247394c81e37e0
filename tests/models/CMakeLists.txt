# The shipped models' seeds show what their READMEs say.
add_shell_test(models/protocols protocols.sh)

if(NOT TARGET raft)
    return()
endif()
add_shell_test(models/raft raft.sh)
if(LIBRAFT_VERSION VERSION_EQUAL 0.15.0)
    add_shell_test(models/raft_bugs raft_bugs.sh)
    add_executable(libraft_alone libraft_alone.c)
    target_link_libraries(libraft_alone PRIVATE PkgConfig::LIBRAFT PkgConfig::CMOCKA)
    add_test(NAME models/libraft_alone COMMAND libraft_alone)
endif()
