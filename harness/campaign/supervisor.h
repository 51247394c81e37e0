/* What the two halves of a running campaign share: the one that keeps engines going, and the one that follows
 * up what they report. */
#ifndef CAMPAIGN_SUPERVISOR_H
#define CAMPAIGN_SUPERVISOR_H

#include "campaign/campaign.h"

typedef struct campaign {
    const campaign_config *config;
    const program *program;
    summary *summary, *before; /* `before` is what it started from */
    problem *problem;
    VECTOR(job) jobs;
    text scratch, inputs; /* folders */
    double start, triage_seconds;
    size_t open_before; /* findings */
    size_t turn;        /* of the suspect groups that have been sampled before */
    bool is_over, is_broken;
} campaign;

void campaign_gather(campaign *campaign);
/* Stops the engines. */
void campaign_end(campaign *campaign);

/* Confirms a suspect, and returns its finding or pin. NULL if it passes, or the campaign is broken. */
entry *suspects_confirm(campaign *campaign, const suspect *suspect, bool also_optimized, bool may_pass);
/* Follows up the suspect group that is most likely to be news, if any is worth the time. Returns whether
 * there was one. At the end of the search, only those that could change its verdict are. */
bool suspects_take_one(campaign *campaign, bool at_end);
/* Adds what the engines have counted to the findings and pins. */
void suspects_count(campaign *campaign);

#endif
