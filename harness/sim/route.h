/* A route is everything that is the same for all events of one kind, type, sender and receiver. */
#ifndef SIM_ROUTE_H
#define SIM_ROUTE_H

#include "sim/node.h"

/* The ordered messages between two nodes that are under way. Only the first is in the queue. */
typedef struct pipeline {
    event *first, *last;
    uint32_t run_number; /* in any other run it is empty */
    /* For sent.c. */
    struct sent *last_sent;
    uint32_t sent_in_run, passed; /* the second is the position of the message that it last finished */
    uint32_t merge;
    struct sent_list *merged; /* its entry in the list that is made by that merge */
} pipeline;

struct route {
    ao_node *node;
    void (*handle)(ao_node *node, const ao_message *message);
    const char *type_text, *from_text;
    uint32_t run_number, count;
    int64_t latency_us;
    uint64_t deed;
    pipeline *pipeline; /* NULL unless ordered */

    ao_node *from;
    const handler *handler;
    event_id id;
    uint64_t hash, type_hash;
    unsigned allow;
    int64_t max_delay_us;
    bool is_causal;
    uint32_t timers_run_number, latest_timer; /* see timer.c */
};

/* NULL if the node has no handler for it. */
route *route_find(ao_world *world, event_kind kind, ao_node *from, ao_node *node, name_id type);
route *route_of_event(ao_world *world, const event_id *event); /* whose nodes exist */
/* The same, but NULL comes with a mistake. */
route *route_require(ao_world *world, ao_site site, event_kind kind, ao_node *from, ao_node *node,
                     const char *type);
/* The type that the node handles and that `wrong` is most likely a slip for, or NULL. */
const char *route_nearest_type(const ao_node *node, const char *wrong);

static inline uint32_t route_count(const ao_world *world, const route *route) {
    return route->run_number == world->run.number ? route->count : 0;
}

static inline uint32_t route_next_occurrence(const ao_world *world, route *route) {
    route->count = route_count(world, route) + 1;
    route->run_number = world->run.number;
    return route->count;
}

#endif
