# What the hosts share. Its users name headers from the folder above, as in "kit/arena.h". The library anyorder has a
# copy of fiber.c, for blocking nodes.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(anyorder_kit STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(anyorder_kit PUBLIC ..)
target_compile_definitions(anyorder_kit PUBLIC _GNU_SOURCE)
target_compile_options(anyorder_kit PUBLIC -fno-plt)
target_link_libraries(anyorder_kit PUBLIC anyorder::anyorder)
