/* A search: engines in their own processes, and every failure that they report confirmed, saved and shrunk.
 */
#ifndef CAMPAIGN_CAMPAIGN_H
#define CAMPAIGN_CAMPAIGN_H

#include "campaign/engine.h"
#include "campaign/triage.h"
#include "report/summary.h"

typedef struct campaign_listener {
    triage_listener triage;
    void (*progress)(void *user, const summary *summary); /* many times a second */
} campaign_listener;

typedef struct campaign_config {
    finding_list *findings;
    const schedule *base;
    const char *corpus;               /* a folder of inputs to start from, or NULL */
    const struct campaign_file *file; /* of a campaign that lasts, or NULL */
    unsigned engines;                 /* a bit for each kind; the jobs take them in turn */
    strategy strategy;
    unsigned jobs;
    bool keeps_going; /* past new findings; it always goes past pinned ones */

    bool waits_for_engine; /* its start takes nothing from `seconds` */
    uint64_t seed, runs;   /* 0 runs for no limit */
    double seconds;        /* 0 for no limit */
    campaign_listener listener;
} campaign_config;

/* What is left of a budget that began at `start`. What had to come first never takes all of it. */
double seconds_left(double seconds, double start);

/* Adds to the summary and the list of findings. False if the model has a mistake, an engine cannot run or a
 * file cannot be written. */
bool campaign_run(const campaign_config *config, summary *summary, problem *problem);

#endif
