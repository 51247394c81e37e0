# cmocka tests of each part. Where the compiler has sanitizers, they run on a copy of the library built with them.
get_target_property(core_sources anyorder_parts SOURCES)
add_library(tested_core STATIC ${core_sources} bench.c)
target_link_libraries(tested_core PUBLIC anyorder_internal jansson z resolv PkgConfig::CMOCKA)
if(ANYORDER_HAS_LIBFUZZER)
    target_compile_options(tested_core PUBLIC -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(tested_core PUBLIC -fsanitize=address,undefined)
endif()

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE tested_core)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# These use the public API alone, as a user's tests would.
add_executable(mahjong_scripts mahjong_scripts.c)
target_link_libraries(mahjong_scripts PRIVATE mahjong::model PkgConfig::CMOCKA)
set_target_properties(mahjong_scripts PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME unit/mahjong_scripts COMMAND mahjong_scripts)
