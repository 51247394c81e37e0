/* Counts the calls of functions that a model declares to do nothing. */
#ifndef CHECK_NO_OP_H
#define CHECK_NO_OP_H

#include "sim/world.h"

typedef struct no_op {
    name_id name;
    uint64_t setup_calls, calls; /* the second is for one run, and includes the first */
    uint64_t *total;             /* in the tally */
} no_op;

void no_ops_begin_run(ao_world *world);
/* Adds the run's calls to the tally, if the run is counted. */
void no_ops_end_run(ao_world *world);

#endif
