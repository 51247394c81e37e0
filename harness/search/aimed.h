/* Aimed faults begin and end next to the reference run's steps. So a gap of a microsecond between two events
 * is hit as often as one of a minute. */
#ifndef SEARCH_AIMED_H
#define SEARCH_AIMED_H

#include "check/trial.h"
#include "search/input.h"
#include "search/reorder.h"

/* Where the directive strikes; POINT_KINDS for before the run, with no event. */
point_kind aimed_point(const trial *trial, const directive *directive);
void aimed_strike(const trial *trial, reorder *reorder, event *event, const directive *directive);

#endif
