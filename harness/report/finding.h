/* A run that is ready to be reported, with what is known about how it was found. */
#ifndef REPORT_FINDING_H
#define REPORT_FINDING_H

#include "check/result.h"

/* A zeroed finding is empty. */
typedef struct finding {
    result result;
    bool sanitized; /* the build that shows it */
    bool has_pass;
    result pass;     /* the nearest schedule that passes */
    size_t left_out; /* the fault that it lacks, or SIZE_MAX for all */

    uint64_t found_after; /* runs of a search, or 0 */
    bool was_shrunk;
    size_t found_faults, found_commands;
    uint64_t shrink_runs;
    double shrink_seconds;
    text file;   /* its `.order` file */
    text page;   /* its HTML page, if one was saved */
    text replay; /* the command that replays it */
    text run;    /* one that shows it with no file, if it needs no fault but a workload seed */
} finding;

void finding_free(finding *finding);

/* "token applied twice: sale" */
void print_headline(text *out, const verdict *verdict);
/* "shop.c:18", relative to the working folder if it lies below. Nothing if the place is not known. */
void print_place(text *out, const char *file, int line);
/* The user's line that best explains the failure. */
ao_site failure_site(const result *result);
/* Whether a state record changed a field that is in the verdict's diff. */
bool changes_differing_field(const trace *trace, const record *change);

#endif
