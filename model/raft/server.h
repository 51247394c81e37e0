/* One libraft server as a node: the library's state, its `raft_io`, and a state machine that lists commands.
 */
#ifndef RAFT_MODEL_SERVER_H
#define RAFT_MODEL_SERVER_H

#include "disk.h"
#include "network.h"

/* Their ids start at 1. */
enum { SERVERS = 3 };

struct server {
    struct raft raft;
    struct raft_io io;
    struct raft_fsm machine;
    struct raft_tracer tracer;
    struct disk disk;
    struct network network;
    raft_io_tick_cb tick;

    int64_t applied[MAX_ENTRIES + 1]; /* the command at each index, or 0 */
    int64_t waiting;                  /* the latest command offered, until it leads and can submit it; or 0 */
    bool closing;                     /* faults are over, and as leader it submits the closing command */
    raft_term closing_term;           /* in which it last did */
    bool closed;                      /* it has applied that command */
};

/* The node's name, which is also its address. */
const char *server_name(raft_id id);

/* It takes the commands `Submit {command}` and `Close`. */
void server_add(ao_world *world, raft_id id, bool slow_disk);

#endif
