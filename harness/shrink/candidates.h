/* Every single fault that is worth trying in a run, read from its outline. */
#ifndef SHRINK_CANDIDATES_H
#define SHRINK_CANDIDATES_H

#include "sim/trace.h"

typedef VECTOR(int64_t) lengths;

typedef struct candidate_request {
    const trace *outline;
    const lengths *lags;    /* for lengths of delay */
    const lengths *outages; /* and of outage */
    unsigned
        overtakers; /* a message is held for each of this many later arrivals at its node, and other events */
    unsigned per_route; /* the most occurrences of one timer that are aimed at */
    /* Which events to aim at. */
    bool (*wants)(const record *record, void *user);
    void *user;
} candidate_request;

/* Adds them in the order of the run. They are not tested against the contract. */
void candidates_list(const candidate_request *request, faults *found);

/* Adds the fault with each of its plainest values, if it has any. `answers` is how many its choice has, or 0.
 */
void candidates_add_values(faults *found, fault fault, uint32_t answers);

#endif
