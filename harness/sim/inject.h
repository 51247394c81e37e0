/* Makes faults happen, for given schedules and choosers alike. Nothing else does, so this is where the fault
 * contract is kept: each function shortens the fault to fit it, or does nothing and returns false. What
 * happens is added to the world's fired faults. */
#ifndef SIM_INJECT_H
#define SIM_INJECT_H

#include "sim/contract.h"
#include "sim/fault_state.h"

/* Strikes the event, which is at one of the row's points. What the row has no use for is ignored. Any other
 * kinds go before the one that is the event's fate. A hold lasts for as long as the contract allows. */
bool inject(ao_world *world, event *event, fault_kind kind, int64_t length_us, uint32_t value);
/* Whether that would do anything, and the longest that it could last. */
bool inject_may(const ao_world *world, const event *event, fault_kind kind);
int64_t inject_longest_us(const ao_world *world, const event *event, fault_kind kind);

static inline int64_t inject_shortest_us(const event *event, fault_kind kind) {
    return kind == FAULT_MOVE ? event->command->window.earliest_us : 0;
}

static inline bool inject_hold(ao_world *world, event *message) {
    return inject(world, message, FAULT_HOLD, 0, 0);
}

/* Ends the hold early, right after `target`. Call it no later than a message's arrival, and for any other
 * event just before its handler. */
void inject_hold_until(ao_world *world, event *held, event *target);

/* Queues a fault at a later time, and if it then happens sets `*fired` to its place among the fired, from 1.
 * `fired` may be NULL. */
void inject_later(ao_world *world, const fault *fault, size_t *fired);
/* What the run loop does with that. */
void inject_now(ao_world *world, outage *outage);

/* These end a fault now, and rewrite it so that a replay would end it at the same time. */
void inject_release(ao_world *world, event *held);
void inject_recovery(ao_world *world, outage *outage);

/* What the contract allows of a fault at a node. */
bool outage_may_begin(const ao_world *world, fault_kind kind, const ao_node *node);
int64_t outage_length_us(const ao_world *world, int64_t from_us, int64_t wanted_us);

static inline int64_t clock_bound(const ao_world *world, fault_kind kind) {
    return fault_rows[kind].length == LENGTH_OF_SKEW ? world->contract->max_skew_us
                                                     : world->contract->max_drift;
}

static inline bool has_drops_left(const ao_world *world) {
    return world->faults->drops < world->contract->max_drops;
}

/* Whether a message on the route can be lost now, by a drop, a cut or a crash. */
static inline bool may_lose(const ao_world *world, const route *route) {
    return route->allow & AO_LOSE && has_drops_left(world);
}

/* Whether a message whose handler a crash cuts short now comes again. A link that may repeat and cannot lose
 * is one that redelivers until it is acknowledged. */
static inline bool is_redelivered(const ao_world *world, const route *route) {
    return route->allow & (AO_DUPLICATE | AO_REDELIVER) ? !may_lose(world, route)
                                                        : !has_drops_left(world) && !world->run.effects;
}

/* The highest value that a fault of the kind can have at the event; 1 if it has no value. */
static inline uint32_t highest_value_at(const event *event, fault_kind kind) {
    return event->route->id.kind == EVENT_CHOICE ? event->choices - 1
                                                 : MAX(fault_rows[kind].highest_value, 1);
}

#endif
