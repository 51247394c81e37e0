/* Noise: faults drawn from a seed, at rates that a profile sets. */
#ifndef SEARCH_NOISE_H
#define SEARCH_NOISE_H

#include "check/trial.h"
#include "search/input.h"
#include "search/profile.h"

typedef struct noise {
    uint64_t random;
    uint32_t next[POINT_KINDS]; /* the point of each kind that it strikes next */
    uint32_t gaps[POINT_KINDS]; /* scales the distance between strikes; 0 for never */
    uint8_t actions[64];        /* for an arrival: gene kinds, each as often as it is likely */
    uint16_t shortest, longest; /* lengths */
    uint64_t focus;             /* if not 0, picks the message types that are struck */
    uint32_t focus_share;       /* one type in this many */
    uint32_t last_arrival;      /* after which it is quiet */
    size_t most_faults;
} noise;

void noise_silence(noise *noise);
void noise_start(noise *noise, const trial *trial, const gene *gene);
/* What strikes at `next[kind]`, which then moves on. False if nothing does after all. */
bool noise_draw(noise *noise, const ao_world *world, point_kind kind, const event *event, gene *drawn);

#endif
