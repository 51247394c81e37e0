# The glue between a model and each guided engine. It needs no instrumentation, so any compiler builds it.
set(mutator ../harness/search/input.c ../harness/search/mutate.c)

add_library(anyorder_libfuzzer STATIC libfuzzer.c)
add_library(anyorder_afl STATIC afl.c)
foreach(engine libfuzzer afl)
    target_link_libraries(anyorder_${engine} PRIVATE "$<BUILD_INTERFACE:anyorder_internal>" PUBLIC anyorder)
    anyorder_export(anyorder_${engine} ${engine})
endforeach()

add_library(anyorder_afl_mutator MODULE afl_mutator.c ${mutator})
target_link_libraries(anyorder_afl_mutator PRIVATE anyorder_internal)
target_compile_options(anyorder_afl_mutator PRIVATE -fvisibility=hidden -fno-sanitize=all)
target_link_options(anyorder_afl_mutator PRIVATE -fno-sanitize=all)
set_target_properties(anyorder_afl_mutator PROPERTIES PREFIX "" OUTPUT_NAME anyorder-afl-mutator)
anyorder_export(anyorder_afl_mutator afl_mutator)
