/* Histories: recording their operations, and checking them at the end. */
#ifndef CHECK_HISTORY_H
#define CHECK_HISTORY_H

#include "check/linearize.h"

/* The operations on one key of one history. */
typedef struct key_history {
    operation *first, *last;
} key_history;

typedef struct histories {
    VECTOR(history *) declared;
    order_scratch scratch;
    /* For one run. */
    VECTOR(operation *) operations; /* by id, from 1 */
    VECTOR(key_history *) keys;
    uint32_t moments;
} histories;

static inline void histories_begin_run(histories *histories) {
    histories->operations.count = histories->keys.count = histories->moments = 0;
}

void histories_free(histories *histories);
void histories_check_at_end(ao_world *world);

/* Fails the run. No order of the key's operations gets past the end of `stuck`. */
void history_fail(ao_world *world, const key_history *key, const operation *stuck);

#endif
