# What node sources are linked against. Each exported anyorder_node_NAME takes the place of NAME in them.
anyorder_add_library(isolate EXPORTS "ao_*" "anyorder_node_*" anyorder_refuse anyorder_entered "__wrap_*" "_Z*"
    SOURCES allocators.c blocks.c chance.c clock.c console.c environment.c guards.c isolate.c parsing.c process.c refused.c)
target_link_libraries(anyorder_isolate PUBLIC anyorder ${CMAKE_DL_LIBS})
target_link_options(anyorder_isolate INTERFACE "LINKER:--wrap=free,--wrap=realloc")
