/* Lengths of time, which are drawn on a log scale. */
#ifndef SEARCH_LENGTH_H
#define SEARCH_LENGTH_H

#include "check/trial.h"
#include "sim/route.h"
#include "sim/virtual_clock.h"

enum { LONGEST = UINT16_MAX, STEPS_PER_OCTAVE = 256 };

/* Step 0 is 1 microsecond. From 2 ms on they are whole milliseconds, since people read them. */
static inline int64_t length_of_step(unsigned step) {
    int64_t drawn_us = (int64_t)(STEPS_PER_OCTAVE + step % STEPS_PER_OCTAVE) << step / STEPS_PER_OCTAVE >>
                       octave_of(STEPS_PER_OCTAVE);
    return drawn_us < AO_MS(2) ? drawn_us : drawn_us - drawn_us % AO_MS(1);
}

/* A record's length: from half the route's latency at 0, to the horizon at LONGEST. */
static inline int64_t length_on_route(const ao_world *world, const route *route, uint16_t length) {
    unsigned least = octave_of((route->latency_us ? route->latency_us : AO_MS(1)) / 2);
    unsigned octaves = MAX(octave_of(world->clock->horizon_us), least) + 1 - least;
    return length_of_step(least * STEPS_PER_OCTAVE + length * octaves * STEPS_PER_OCTAVE / (LONGEST + 1));
}

/* The length of a fault whose row has a scale of its own, from random bits; for any other, `drawn_us`.
 * `event` is NULL for one at a time. */
int64_t length_for_kind(const trial *trial, const event *event, fault_kind kind, uint64_t bits,
                        int64_t drawn_us);

#endif
