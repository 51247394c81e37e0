/* A node's memory: its state, its heap, and the hooks around every call into its code. */
#ifndef SIM_NODE_H
#define SIM_NODE_H

#include "sim/world.h"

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

void node_reset_memory(ao_node *node);
void node_free_heap(ao_node *node);

#endif
