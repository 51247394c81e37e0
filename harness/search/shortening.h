/* A search, inside a worker, for the same failure with fewer faults. */
#ifndef SEARCH_SHORTENING_H
#define SEARCH_SHORTENING_H

#include "check/trial.h"

/* It lies in the worker's mailbox, so that it outlives a death. */
typedef struct shortening {
    /* From the caller. */
    verdict target;
    bool keeps_line;
    bool target_dies; /* so no run can be made twice, and the first that fails ends the search */
    uint64_t seed;
    uint64_t most_runs, most_steps; /* that bring no gain */
    uint64_t last_run;              /* or 0; if the target dies, that run is traced, and otherwise not made */
    /* From the worker. */
    uint64_t runs, steps;
} shortening;

/* Ends with a traced run of the shortest failing schedule that it knows. */
void shortening_search(trial *trial, const faults *failing, void *state);

#endif
