# The library, and the main function of a model's tool.
find_package(PkgConfig REQUIRED)
pkg_check_modules(ANYORDER_NEEDS REQUIRED jansson zlib libxxhash)

# How the harness's own code is compiled. Its paths are made relative, which is how its stack frames are told from a
# model's. It has no coverage counters whatever the flags say, since they would drown the model's.
add_library(anyorder_internal INTERFACE)
target_include_directories(anyorder_internal INTERFACE . include hosts ${ANYORDER_NEEDS_INCLUDE_DIRS})
target_compile_definitions(anyorder_internal INTERFACE _GNU_SOURCE "ANYORDER_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(anyorder_internal INTERFACE -g -fno-lto "$<$<CONFIG:>:-O2>"
    "-fdebug-prefix-map=${PROJECT_SOURCE_DIR}/harness=anyorder" "-fdebug-prefix-map=${PROJECT_SOURCE_DIR}/fuzz=anyorder"
    "-fdebug-prefix-map=${CMAKE_BINARY_DIR}=."
    "$<$<C_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>")

include(cmake/embed_page.cmake)
file(GLOB sources CONFIGURE_DEPENDS
    base/*.c schedule/*.c sim/*.c check/*.c worker/*.c search/*.c shrink/*.c sweep/*.c
    report/*.c campaign/*.c script/*.c hosts/native/blocking/*.c hosts/kit/fiber.c cli/*.c)
list(FILTER sources EXCLUDE REGEX "cli/main\\.c$")

anyorder_add_library(anyorder EXPORTS "ao_*" "anyorder_*" SOURCES ${sources} "${CMAKE_CURRENT_BINARY_DIR}/page_template.c")
target_include_directories(anyorder PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(anyorder PUBLIC jansson z resolv)

add_library(anyorder_main STATIC cli/main.c)
target_link_libraries(anyorder_main PRIVATE "$<BUILD_INTERFACE:anyorder_internal>" PUBLIC anyorder)
anyorder_export(anyorder_main main)

add_subdirectory(hosts/kit)
