/* "Did you mean": picks the valid name that a wrong one is nearest to. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include <stddef.h>

/* Start with {.wrong = ...}, offer every valid name, then take the hint. */
typedef struct nearest {
    const char *wrong, *best;
    size_t distance;
    char hint[256];
} nearest;

void nearest_offer(nearest *nearest, const char *valid);
/* `; did you mean "X"?`, or `; there are none` if nothing was offered. */
const char *nearest_hint(nearest *nearest);

#endif
