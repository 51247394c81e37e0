/* A search: engines in their own processes, and every failure that they report confirmed, saved and shrunk.
 */
#ifndef CAMPAIGN_CAMPAIGN_H
#define CAMPAIGN_CAMPAIGN_H

#include "campaign/engine.h"
#include "report/finding.h"
#include "report/summary.h"

typedef struct campaign_listener {
    void (*progress)(void *user, const summary *summary); /* many times a second */
    void (*shrinking)(void *user, const finding *finding);
    void (*found)(void *user, const finding *finding);
    void *user;
} campaign_listener;

typedef struct campaign_config {
    const program *program;
    const schedule *base;
    const char *out;
    engine_kind engine;
    strategy strategy;
    unsigned jobs;
    uint64_t seed, runs; /* 0 runs for no limit */
    double seconds;      /* 0 for no limit */
    campaign_listener listener;
} campaign_config;

/* Fills a zeroed summary. False if the model has a mistake or an engine cannot run. */
bool campaign_run(const campaign_config *config, summary *summary, problem *problem);

#endif
