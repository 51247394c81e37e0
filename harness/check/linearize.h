/* Searches for one order of a key's operations that explains all their results. */
#ifndef CHECK_LINEARIZE_H
#define CHECK_LINEARIZE_H

#include "check/operation.h"

typedef enum linearity { LINEARIZABLE, NOT_LINEARIZABLE, OVER_BUDGET } linearity;

typedef struct order_search {
    const operation *first; /* the others follow in the order of their beginnings */
    uint32_t until;         /* ends after this moment need not be explained; NEVER for all */
    int64_t steps_left;
    const operation *stuck; /* set if there is no order: the first whose end none gets past */
} order_search;

/* Memory that is kept from one search to the next. A zeroed one is empty. */
typedef struct order_scratch {
    table visited;
    arena arena;
} order_scratch;

linearity linearize(ao_world *world, order_search *request, order_scratch *scratch);

#endif
