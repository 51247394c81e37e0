/* The lags and downtimes that a sweep tries when it is given none. */
#ifndef SWEEP_LENGTHS_H
#define SWEEP_LENGTHS_H

#include "sweep/sweep.h"

/* The longest timer in each half of each octave. A zeroed one has none. */
typedef struct timeouts {
    int64_t longest_us[2 * 64];
} timeouts;

void timeouts_add(timeouts *timeouts, const trace *full_trace);
/* The powers of ten, and a length just past each time-out. */
swept_lengths default_lengths(const timeouts *timeouts);

#endif
