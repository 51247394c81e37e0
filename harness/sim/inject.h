/* Makes faults happen, for given schedules and choosers alike. Nothing else does, so this is where the fault
 * contract is kept: each function shortens the fault to fit it, or does nothing and returns false. What
 * happens is added to the world's fired faults. */
#ifndef SIM_INJECT_H
#define SIM_INJECT_H

#include "sim/event.h"

/* At POINT_ARRIVAL. A message can be duplicated, and then dropped, lagged or held. */
bool inject_duplicate(ao_world *world, event *message, int64_t after_us);
bool inject_drop(ao_world *world, event *message);
bool inject_lag(ao_world *world, event *event, int64_t by_us); /* also at POINT_TIMER */
bool inject_hold(ao_world *world, event *message);             /* for as long as the contract allows */
/* Ends the hold early, once `target` is delivered or lost. Call it no later than the target's arrival. */
void inject_hold_until(ao_world *world, event *held, event *target);

bool inject_maybe(ao_world *world, event *question);                /* at POINT_MAYBE */
bool inject_crash(ao_world *world, event *handled, int64_t for_us); /* at POINT_HANDLER or POINT_EFFECT */

/* Queues a crash, pause or cut at a later time, and sets `*fired` if it then happens. `fired` may be NULL. */
void inject_later(ao_world *world, const fault *fault, bool *fired);
/* What the run loop does with that. */
void inject_now(ao_world *world, outage *outage);

/* These end a fault now, and rewrite it so that a replay would end it at the same time. */
void inject_release(ao_world *world, event *held);
void inject_recovery(ao_world *world, outage *outage);

/* What the contract allows of a crash, a pause or a cut. */
bool outage_may_begin(const ao_world *world, fault_kind kind, const ao_node *node);
int64_t outage_length_us(const ao_world *world, int64_t from_us, int64_t wanted_us);

/* Whether a message on the route can be lost now, by a drop, a cut or a crash. */
static inline bool may_lose(const ao_world *world, const route *route) {
    return route->allow & AO_LOSE &&
           (!world->contract.max_drops || world->run.drops < world->contract.max_drops);
}

#endif
