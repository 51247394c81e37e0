/* Crashes, pauses and cuts, from their beginning to their end. */
#ifndef SIM_OUTAGE_H
#define SIM_OUTAGE_H

#include "sim/event.h"
#include "sim/trace.h"

/* Any fault at a time waits for its start as one of these. */
struct outage {
    fault fault;
    fault_action action;
    ao_node *node;
    const uint8_t *sides; /* of a cut: each node's, by index; NULL if it parts `node` from all others */
    event *end;
    bool has_hindered_at_end; /* so a schedule must give it a microsecond more, or it would end before that
                                 instant's events */
    size_t *fired;
    size_t place; /* among the fired faults */
};

outage *outage_make(ao_world *world, const fault *fault);
void outage_begin(ao_world *world, outage *outage, size_t place);
/* Begins the crash that cut the last handler short. */
void outage_after_handler(ao_world *world);
void outage_end(ao_world *world, outage *outage);

/* What keeps a message from arriving now, or NULL. */
outage *outage_between(const ao_world *world, const ao_node *from, const ao_node *to);
hindrance outage_hindrance(const outage *outage);
/* Has the event happen again when an outage ends, and ends this one early if the delay budget needs that. */
void outage_await(ao_world *world, outage *outage, event *event);

/* Has every event that waits for an outage try again. */
void outage_wake_waiting(ao_world *world);

/* Takes from the node all that a crash does. */
void node_lose_memory(ao_node *node, ao_start_cause next);
/* Starts each that is neither running nor in an outage, and then runs their checks. `cause` is a step, or 0.
 */
void nodes_start(ao_world *world, ao_node *const *nodes, size_t count, uint32_t cause);

#endif
