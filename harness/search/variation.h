/* Runs that are like a failing one, but for a few faults taken out, changed or put in. */
#ifndef SEARCH_VARIATION_H
#define SEARCH_VARIATION_H

#include "check/trial.h"

/* A schedule with what its run did. A zeroed one is empty. */
typedef struct known_run {
    faults faults;
    VECTOR(int64_t) starts_us; /* of each fault */
    timeline steps;
} known_run;

/* Runs the faults, and keeps those that fired. */
void known_run_make(known_run *run, trial *trial, const faults *faults);
void known_run_free(known_run *run);

/* The trial's world and verdict tell how these went. `kept` is scratch. */
void variation_run(trial *trial, const known_run *from, size_t most_faults, faults *kept, uint64_t *random);
/* Keeps some of the faults, or none, and adds noise. That mostly gives many more of them. */
void variation_run_with_noise(trial *trial, const known_run *from, faults *kept, uint64_t *random);

#endif
