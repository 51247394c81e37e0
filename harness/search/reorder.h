/* Changes the order of arrivals at a node by holding messages for others that are yet to come. */
#ifndef SEARCH_REORDER_H
#define SEARCH_REORDER_H

#include "sim/event.h"

enum { MAX_PERMUTED = 8, MAX_OVERTAKINGS = 16, MAX_PERMUTATIONS = 4 };

typedef struct overtaking {
    event_reference held;
    const ao_node *node;
    point_kind counted; /* arrivals, or handlers of any kind */
    unsigned left;
} overtaking;

typedef struct permutation {
    const ao_node *node;
    unsigned size, seen;
    uint8_t ranks[MAX_PERMUTED];            /* by order of arrival */
    event_reference messages[MAX_PERMUTED]; /* by rank */
} permutation;

typedef struct reorder {
    uint8_t watching[POINT_KINDS]; /* while one is not 0, reorder_see() must be given every such point */
    size_t overtaking_count, permutation_count;
    overtaking overtakings[MAX_OVERTAKINGS];
    permutation permutations[MAX_PERMUTATIONS];
} reorder;

static inline void reorder_begin(reorder *reorder) {
    memset(reorder, 0, offsetof(struct reorder, overtakings));
}

void reorder_see(reorder *reorder, ao_world *world, point_kind kind, event *event);
/* Holds the message until its node has passed that many more points of that kind. */
void reorder_overtake(reorder *reorder, ao_world *world, event *message, point_kind counted, unsigned count);
/* Puts this arrival and the next `size` - 1 at its node in the order with that number; 0 changes nothing. */
void reorder_permute(reorder *reorder, ao_world *world, event *message, unsigned size, uint32_t number);

#endif
