/* Aimed faults begin and end next to the steps of an earlier run. So a gap of a microsecond between two
 * events is hit as often as one of a minute. */
#ifndef SEARCH_AIMED_H
#define SEARCH_AIMED_H

#include "check/trial.h"
#include "search/input.h"
#include "search/reorder.h"

typedef struct aim {
    const trial *trial;
    reorder *reorder;
    const step *steps; /* of that run */
    size_t step_count;
    const int64_t *ends_us; /* times at which a fault is likely to be over */
    size_t end_count;
    uint64_t random;
} aim;

/* Each draws a kind that the contract allows there. */
void aim_at_event(aim *aim, point_kind point, event *event);
void aim_at_time(aim *aim, const route *route, int64_t at_us);

/* Where the directive strikes; POINT_KINDS for before the run, with no event. */
point_kind aimed_point(const trial *trial, const directive *directive);
/* It aims by the reference run. */
void aimed_strike(const trial *trial, reorder *reorder, event *event, const directive *directive);

#endif
