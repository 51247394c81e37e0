find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(LIBRAFT QUIET IMPORTED_TARGET GLOBAL raft)
endif()
if(NOT LIBRAFT_FOUND)
    message(NOTICE "anyorder: pkg-config does not know libraft (Debian's libraft-dev), so model/raft is left out")
    return()
endif()

set(sources cluster.c checks.c disk.c entries.c heap.c network.c server.c)
if(LIBRAFT_VERSION VERSION_EQUAL 0.15.0)
    anyorder_add_model(raft SOURCES ${sources} LIBRARIES PkgConfig::LIBRAFT)
    return()
endif()

# Later releases change the API, so the adapter is tried against any other before it joins the build.
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(LIBRAFT_FITS "${CMAKE_CURRENT_BINARY_DIR}/probe" SOURCES ${sources} C_STANDARD 11 C_EXTENSIONS OFF
    COMPILE_DEFINITIONS -Wall -Wextra -Wpedantic -Werror LINK_LIBRARIES PkgConfig::LIBRAFT
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/harness/include")
if(NOT LIBRAFT_FITS)
    message(NOTICE "anyorder: model/raft is left out, as it is written for libraft 0.15 and does not compile with ${LIBRAFT_VERSION}")
    return()
endif()
# The pinned bugs are those of 0.15.0, so this one gets a folder of its own.
set(seeds "${CMAKE_CURRENT_BINARY_DIR}/regressions")
file(MAKE_DIRECTORY "${seeds}")
anyorder_add_model(raft SOURCES ${sources} LIBRARIES PkgConfig::LIBRAFT REGRESSIONS "${seeds}")
