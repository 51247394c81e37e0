# The programs that only scripts/bench needs.
add_custom_target(bench)

add_executable(scale EXCLUDE_FROM_ALL scale.c)
target_link_libraries(scale PRIVATE anyorder::main)
add_executable(till EXCLUDE_FROM_ALL till.c)
target_link_libraries(till PRIVATE anyorder::main anyorder::program)
add_dependencies(bench scale till)
if(NOT ANYORDER_HAS_LIBFUZZER)
    return()
endif()

# It stands in for mahjong's own libFuzzer target.
file(GLOB_RECURSE mahjong_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/model/mahjong/*.c")
add_executable(mahjong-unsanitized EXCLUDE_FROM_ALL ${mahjong_sources})
target_include_directories(mahjong-unsanitized PRIVATE "${PROJECT_SOURCE_DIR}/model/mahjong")
target_compile_options(mahjong-unsanitized PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
target_link_libraries(mahjong-unsanitized PRIVATE anyorder::libfuzzer -fsanitize=fuzzer)
add_dependencies(bench mahjong-unsanitized)
