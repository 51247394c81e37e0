find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBUV QUIET IMPORTED_TARGET libuv)
if(NOT LIBUV_FOUND OR CMAKE_VERSION VERSION_LESS 3.21 OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    message(NOTICE "anyorder: the model purse is left out; it needs libuv, CMake 3.21 and x86-64")
    return()
endif()

add_executable(purse-server server.c)
target_link_libraries(purse-server PRIVATE PkgConfig::LIBUV)
anyorder_add_program(purse-server)

anyorder_add_model(purse SOURCES model.c LIBRARIES anyorder::program
    DEFINITIONS "SERVER=\"$<TARGET_FILE:purse-server>.node\"")
add_dependencies(purse purse-server)
