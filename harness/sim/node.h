/* The nodes, and each one's memory: its state, its heap, and the hooks around every call into its code. */
#ifndef SIM_NODE_H
#define SIM_NODE_H

#include "sim/local_clock.h"
#include "sim/world.h"

typedef struct handler {
    name_id type; /* 0 for the start callback */
    ao_handler config;
    ao_site site;
    const ao_transport *transport; /* or NULL */
} handler;

typedef struct process {
    name_id name;
    VECTOR(ao_node *) nodes;
    /* For one run. */
    outage *outage;
    local_clock clock;
} process;

struct ao_node {
    ao_world *world;
    void *live_state; /* NULL while it is down or stopped */
    outage *outage;   /* the crash or pause that it is in, or one of lifecycle.h */
    bool plain;       /* nothing has to happen around its handlers */
    bool checked;     /* it has after-step checks */
    bool command_is_waiting;
    bool ready_reads_clock, ready_reads_other; /* it did when it was last asked about that command */
    bool needs_start;
    uint8_t route_cache_shift;      /* from a hash to a place there */
    struct route_slot *route_cache; /* its world's, since each send starts by reading it */

    name_id name;
    uint32_t index;
    ao_node_config config;
    ao_site site;
    process *process;
    handler start;
    VECTOR(handler) handlers;
    VECTOR(ao_memory) memories;
    void *state;

    event *timers, *first_command, *last_command;
    struct heap_block *heap;
    struct store *store; /* NULL until it is written in this run */
    uint64_t last_route_hash;
    ao_start last_start;
    const ao_node *starter;        /* that last had it started, or NULL */
    int64_t back_at_us;            /* the end of its latest restart */
    const struct sent_list *known; /* see sent.h */
};

typedef struct nodes {
    VECTOR(ao_node *) all;
    VECTOR(process *) processes;
    VECTOR(handler *) transports;
} nodes;

void nodes_attach(ao_world *world);
void nodes_add(ao_world *world, ao_node *node);
ao_node *world_node(const ao_world *world, name_id name);

/* Call it where the model reads a node, which may be NULL. */
static inline void node_note_read(const ao_node *node) {
    if (node && node != acting_node && node != node->world->run.running)
        node->world->run.has_read_other = true;
}

static inline void node_enter(ao_node *node) {
    FOR_EACH(memory, node->memories)
        if (memory->enter) memory->enter(node, memory->user);
}

static inline void node_leave(ao_node *node) {
    for (size_t at = node->memories.count; at--;)
        if (node->memories.items[at].leave)
            node->memories.items[at].leave(node, node->memories.items[at].user);
}

/* What a visit interrupted. */
typedef struct visit {
    ao_node *running;
    event *event;
    const void *acting;
    void *user;
} visit;

/* Between these two the node's code may be called, but may only read. Visits nest. */
visit node_begin_visit(ao_node *node, void *user);
void node_end_visit(ao_node *node, visit interrupted);

void node_reset_memory(ao_node *node, bool is_new_run);

#endif
