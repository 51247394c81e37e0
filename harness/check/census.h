/* How often a run passes each class of point. Points are of one class if they are of one kind and type, and
 * if their handlers have done the same so far. */
#ifndef CHECK_CENSUS_H
#define CHECK_CENSUS_H

#include "sim/event.h"

enum { CENSUS_BITS = 9 };

/* Classes that share a place are counted together. */
typedef struct census {
    uint16_t counts[1 << CENSUS_BITS];
} census;

static inline uint64_t point_class(const ao_world *world, point_kind kind, const event *event) {
    uint64_t deeds = kind == POINT_EFFECT ? world->run.deeds : 0;
    return (event->route->type_hash + kind + deeds * 8 + (deeds >> 32)) * GOLDEN_RATIO;
}

static inline uint16_t census_count(const census *census, uint64_t class) {
    return census->counts[class >> (64 - CENSUS_BITS)];
}

/* Returns the new count. */
static inline uint16_t census_add(census *census, uint64_t class) {
    uint16_t *count = &census->counts[class >> (64 - CENSUS_BITS)];
    return *count += *count < UINT16_MAX;
}

#endif
