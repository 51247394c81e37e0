/* What a search covered, and whether that makes its pass mean something. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "base/json.h"
#include "check/tally.h"
#include "sim/trace.h"
#include "sim/verdict.h"

enum { TICKS_PER_SECOND = 10 };

typedef struct summary {
    const ao_model *model;
    char model_name[MAX_NAME_SIZE + 1], engine[64];
    bool all_scenarios; /* the search was not confined to one */
    uint64_t seed;
    double seconds;
    bool was_interrupted;
    bool is_under_way; /* as its folder says if it is killed */
    bool was_full;     /* it stopped at the limit of findings */
    bool reference_was_cut_off;
    uint64_t unfinished;  /* runs that an engine was stopped in */
    uint64_t unexplained; /* failing runs that are no finding, and were not shown to be a pin's */
    size_t seeds_unsure, seeds_unsearched;
    size_t inputs_not_run;        /* of those that it was to start from */
    bool lacks_fresh_runs;        /* all of its runs were around seeds */
    size_t failures, known;       /* `known`: pinned bugs */
    uint64_t replaced;            /* engines that died or hung */
    char missing[512];            /* shards, in a merge */
    json_t *contracts, *warnings; /* lists, or NULL */
    bool has_sanitized_turns;     /* so only some of its runs have the sanitizers */
    bool is_strict;               /* so a warning is a doubt */
    progress progress;
    char cut_off_message[512];
    tally tally;
    uint32_t first_seen[FEATURE_COUNT]; /* in ticks, plus one; 0 for never */
} summary;

/* For a zeroed one. */
void summary_begin(summary *summary, const ao_model *model);
void summary_free(summary *summary);
/* Takes over the warning. */
void summary_warn(summary *summary, json_t *warning);
verdict_status summary_status(const summary *summary);
/* Adds a line for each reason why finding nothing would prove nothing. */
void summary_doubts(text *out, const summary *summary);
void summary_doubt_warnings(text *out, const summary *summary); /* only that part */
/* The names of the "sometimes" that no run reached. */
json_t *summary_unreached(const summary *summary);
void print_summary(text *out, const summary *summary);
void print_summary_counts(text *out, const summary *summary); /* its lower part alone */
void summary_to_json(json_t *object, const summary *summary);
/* What one run with a full trace called, listed as in a summary, after a blank line. */
void print_no_ops_of_run(text *out, const trace *trace);
/* One line, for a search that is under way. */
void print_progress(text *out, const summary *summary);

/* Of searches side by side, or of an earlier one to one that has not begun. */
void summary_add(summary *total, const summary *more);
void summary_note_features(summary *summary, const uint8_t *features);
size_t summary_features_by(const summary *summary, double seconds);
json_t *summary_to_state(const summary *summary);
bool summary_from_state(summary *summary, const json_t *state);

#endif
