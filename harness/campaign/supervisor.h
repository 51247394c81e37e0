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
    double start, budget_start, triage_seconds;
    size_t open_before; /* findings */
    size_t turn;        /* of the suspect groups that have been sampled before */
    bool is_over, is_broken;
} campaign;

/* When its time is over, by clock_seconds(). */
double campaign_deadline(const campaign *campaign);
void campaign_gather(campaign *campaign);
void campaign_count_cut_off(campaign *campaign, const char *why);
void campaign_start_job(campaign *campaign, job *job);
/* Stops the engines. */
void campaign_end(campaign *campaign);

void turns_pair(campaign *campaign, job *plain, job *looking);
void turns_give(campaign *campaign, job *job);
void turns_watch(campaign *campaign, job *job, double elapsed_seconds);
/* For a suspect that passes alone. If an earlier run has damaged memory, the sanitizers can say where, so the
 * partner gets a long turn before that is called nondeterminism. */
void turns_take_doubt(job *plain, const suspect *suspect);
bool turns_is_in_doubt(const job *job); /* until the partner's long turn is over */
/* Starts the stopped engines again, if such a turn is yet to begin. */
bool turns_resume_for_doubt(campaign *campaign);

/* False once the search has found what it came for, or is broken. */
bool suspects_are_wanted(const campaign *campaign);
/* Confirms a suspect, and counts it for its finding or pin, which it returns. NULL if it passes, or the
 * campaign is broken. */
entry *suspects_confirm(campaign *campaign, const suspect *suspect, bool also_optimized, bool may_pass);
/* Follows up the suspect group that is most likely to be news, if any is worth the time. Returns whether
 * there was one. At the end of the search, only those that could change its verdict are. */
bool suspects_take_one(campaign *campaign, bool at_end);
/* Follows up all that may be a pin's. Returns whether there was one. */
bool suspects_take_queued(campaign *campaign);
/* Reports those that the partner has had its turn for, or at the end all. */
void suspects_take_doubts(campaign *campaign);
/* Adds what the engines have counted to the findings, and returns how many belong to none yet. */
uint64_t suspects_count(campaign *campaign);

#endif
