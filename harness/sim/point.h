/* Fault points: the one place where a run asks "what happens to this event?". */
#ifndef SIM_POINT_H
#define SIM_POINT_H

#include "sim/fault_state.h"
#include "sim/given.h"

/* Asks the given faults, and then the chooser. */
static inline void point_pass(ao_world *world, point_kind kind, event *event) {
    fault_state *faults = world->faults;
    points *points = &faults->points[kind];
    if (++points->count < points->ask_at) return;
    if (points->has_given) given_answer(world, kind, event);
    if (points->count >= points->choose_at) faults->chooser.choose(faults->chooser.self, kind, event);
}

/* Has the chooser called at that point, counted from 1, or at the next one if it has passed. */
static inline void points_choose_at(points *points, uint32_t number) {
    points->choose_at = number;
    points->ask_at = points->has_given ? 0 : number;
}

static inline void point_choose_at(ao_world *world, point_kind kind, uint32_t number) {
    points_choose_at(&world->faults->points[kind], number);
}

/* Follows a send, a commit or an external effect that counted. */
static inline void point_pass_effect(ao_world *world) {
    world->run.effects++;
    point_pass(world, POINT_EFFECT, world->run.event);
}

#endif
