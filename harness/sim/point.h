/* Fault points: the one place where a run asks "what happens to this event?". */
#ifndef SIM_POINT_H
#define SIM_POINT_H

#include "sim/fault_state.h"

void point_ask(ao_world *world, point_kind kind, event *event);

static inline void point_pass(ao_world *world, point_kind kind, event *event) {
    points *points = &world->faults->points[kind];
    if (++points->count >= points->ask_at) point_ask(world, kind, event);
}

/* Has the chooser called at that point, counted from 1, or at the next one if it has passed. */
static inline void point_choose_at(ao_world *world, point_kind kind, uint32_t number) {
    points *points = &world->faults->points[kind];
    points->choose_at = number;
    points->ask_at = points->has_given ? 0 : number;
}

/* Follows a send, a commit or an external effect that counted. */
static inline void point_pass_effect(ao_world *world) {
    world->run.effects++;
    point_pass(world, POINT_EFFECT, world->run.event);
}

#endif
