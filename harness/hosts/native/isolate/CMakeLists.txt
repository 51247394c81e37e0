# What node sources are linked against. Each exported anyorder_node_NAME takes the place of NAME in them.
anyorder_add_library(isolate EXPORTS "ao_*" "anyorder_node_*" "__wrap_*" "_Z*"
    SOURCES allocators.c blocks.c chance.c clock.c isolate.c parsing.c refused.c)
target_link_libraries(anyorder_isolate PUBLIC anyorder)
target_link_options(anyorder_isolate INTERFACE "LINKER:--wrap=free,--wrap=realloc")
