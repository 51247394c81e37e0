/* Finds the next length of a fault that is worth a run.
 *
 * As a fault grows longer, all that follows from its end moves later with it, and the other events stay. A
 * node sees the same until one that moves reaches one of its events that stays. The least such gap in a run
 * gives the next length. */
#ifndef SWEEP_CROSSINGS_H
#define SWEEP_CROSSINGS_H

#include "sim/event.h"
#include "sweep/decisions.h"

/* A bit for each length that a time moves with. */
typedef uint16_t movers;
_Static_assert(MAX_OPEN_LENGTHS <= 16, "each length needs a bit");

typedef struct open_length {
    int64_t us, longest_us;
    movers start;       /* what the fault's start moves with */
    size_t fired;       /* its place among the fired faults, from 1, once it has one */
    const route *route; /* of the event that it puts off until `due_us`, or NULL */
    uint32_t occurrence;
    int64_t due_us;
    struct last_moved *by_node;
} open_length;

/* Set the first two members, and zero the rest. */
typedef struct crossings {
    ao_world *world;
    decisions *decisions;
    movers now;
    VECTOR(movers) by_step;
    unsigned count;
    open_length lengths[MAX_OPEN_LENGTHS];
} crossings;

/* Decides the length of a fault that is about to strike. `delayed` is the event that it puts off or repeats,
 * or NULL. */
open_length *crossings_open(crossings *crossings, const event *delayed, int64_t least_us, int64_t longest_us);
/* Sets `now` for the event that is due next. */
void crossings_look_at(crossings *crossings, const event *next);
/* Makes that event happen. */
void crossings_advance(crossings *crossings, const event *next);

#endif
