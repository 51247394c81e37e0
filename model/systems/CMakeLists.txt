anyorder_add_model(systems SOURCES
    systems.c
    cache.c chain.c election.c escrow.c locks.c rooms.c saga.c zones.c)
