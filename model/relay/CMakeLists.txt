anyorder_add_model(relay SOURCES relay.c)
add_executable(relay-bare-loop bare_loop.c)
