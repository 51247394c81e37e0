/* Noise: faults drawn from a seed, as a recipe says. */
#ifndef SEARCH_NOISE_H
#define SEARCH_NOISE_H

#include "search/recipe.h"

/* The extra kinds have a stream of their own, so that allowing one leaves the other faults as they were. */
typedef struct extra_noise {
    uint32_t next[POINT_KINDS], gaps[POINT_KINDS];
    uint64_t random;
    const extra_kinds *kinds;
} extra_noise;

typedef struct noise {
    uint64_t random;
    uint32_t next[POINT_KINDS]; /* the point of each kind that it strikes next */
    uint32_t gaps[POINT_KINDS]; /* scales the distance between strikes; 0 for never */
    uint8_t actions[64];        /* for an arrival: directive kinds, each as often as it is likely */
    uint64_t target_seed;       /* picks the subjects that are targeted, and when that changes */
    uint32_t last_arrival;      /* that it may strike */
    const reference *reference;
    size_t most_faults;

    extra_noise extra;
    recipe recipe;
    census census; /* since it started, if its recipe has a balance */
} noise;

/* A record with its length worked out. */
typedef struct strike {
    directive directive;
    int64_t length_us;
} strike;

void noise_silence(noise *noise);
void noise_start(noise *noise, const trial *trial, const extra_kinds *extras, const directive *directive);
/* What strikes at `next[kind]`, which then moves on. False if nothing does after all. */
bool noise_draw(noise *noise, const ao_world *world, point_kind kind, const event *event, strike *drawn);

/* The same at `extra.next[kind]`. */
bool noise_draw_extra(noise *noise, const ao_world *world, point_kind kind, const event *event,
                      strike *drawn);

static inline uint32_t noise_next(const noise *noise, point_kind kind) {
    return MIN(noise->next[kind], noise->extra.next[kind]);
}

#endif
