anyorder_add_model(protocols SOURCES
    protocols.c peers.c
    catch_up.c commit.c hand_off.c lease.c paxos.c register.c termination.c view_change.c)
