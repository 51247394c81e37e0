find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(LIBRAFT QUIET IMPORTED_TARGET GLOBAL raft)
endif()
if(NOT LIBRAFT_FOUND)
    message(STATUS "anyorder: pkg-config does not know libraft (Debian's libraft-dev), so model/raft is left out")
    return()
endif()

# The pinned bugs are those of one release. For any other, the folder named here does not exist.
set(seeds "${PROJECT_SOURCE_DIR}/corpus/raft/regressions")
if(NOT LIBRAFT_VERSION VERSION_EQUAL 0.15.0)
    string(APPEND seeds "-${LIBRAFT_VERSION}")
endif()
anyorder_add_model(raft
    SOURCES cluster.c checks.c disk.c entries.c heap.c network.c server.c
    LIBRARIES PkgConfig::LIBRAFT
    REGRESSIONS "${seeds}")
