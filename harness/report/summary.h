/* What a search covered, and whether that makes its pass mean something. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "base/json.h"
#include "check/tally.h"
#include "sim/verdict.h"

typedef struct summary {
    const ao_model *model;
    const char *engine;
    bool all_scenarios; /* the search was not confined to one */
    uint64_t seed;
    double seconds;
    bool was_interrupted;
    size_t failures;
    progress progress;
    char cut_off_message[512];
    tally tally;
} summary;

/* Adds a line for each reason why finding nothing would prove nothing. */
void summary_doubts(text *out, const summary *summary);
/* The names of the "sometimes" that no run reached. */
json_t *summary_unreached(const summary *summary);
void print_summary(text *out, const summary *summary, verdict_status status);
void summary_to_json(json_t *object, const summary *summary);
/* One line, for a search that is under way. */
void print_progress(text *out, const summary *summary);

#endif
