/* When the reference run does what. Horizons are chosen from that, and searches aim by it. */
#ifndef CHECK_TIMELINE_H
#define CHECK_TIMELINE_H

#include "check/census.h"
#include "sim/fault_state.h"

/* A later part takes the place of an earlier one. */
typedef enum step_part {
    PART_WORK,
    PART_BACKGROUND, /* it recurs until the end, as a heartbeat does, or comes of such a step */
    PART_AFTER_HEAL  /* it is a command for after the heal, or comes of one */
} step_part;

typedef struct step {
    int64_t at_us;
    const route *route;
    uint32_t cause; /* the step that sent it or set it, from 1; or 0 */
    uint8_t part;
    bool has_effects;
    bool is_first; /* of its type at its node */
} step;
typedef VECTOR(step) timeline;

typedef struct follower {
    timeline *timeline;
    census *census; /* of the points before the horizon */
} follower;

/* Has the run that has just begun fill both, until the world's chooser is replaced. */
void timeline_follow(follower *follower, ao_world *world);
/* After that run: tells the background from work, and marks the firsts. */
void timeline_classify(timeline *timeline, ao_world *world);

static inline bool step_is_work(const step *step) {
    return step->part == PART_WORK || (step->part == PART_BACKGROUND && step->is_first);
}

/* After that run: of the timers that it set before its horizon, the latest that it did not last long enough
 * for, and none of whose name ever fired. Or NULL. */
const event *timeline_unreached_timer(const timeline *timeline, const ao_world *world);

#endif
