/* Counts by name over many runs. It has no pointers, so that it can lie in a shared page. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include "schedule/fault.h"
#include <anyorder.h>

enum { MAX_TALLIES = 4096 };

typedef enum tally_kind {
    TALLY_SOMETIMES,
    TALLY_TOKEN,
    TALLY_AGREEMENT,
    TALLY_OUTCOME,
    TALLY_SCENARIO,
    /* By scenario, in a search with pins: the runs that ended at one, and those that passed with faults. */
    TALLY_PINNED,
    TALLY_UNPINNED,
    TALLY_HISTORY, /* its operations that ended */
    TALLY_NO_OP    /* its calls */
} tally_kind;

typedef struct tally_entry {
    tally_kind kind;
    uint64_t hash, count;
    char name[MAX_NAME_SIZE + 1];
} tally_entry;

typedef struct tally {
    size_t count;
    tally_entry entries[MAX_TALLIES];
} tally;

/* What a search has done so far. */
typedef struct progress {
    uint64_t runs, deliveries, cut_off;
    uint64_t sanitized_runs;
    uint64_t command_lists; /* that a workload made up, and that differed from the one before */
    uint64_t faults_fired[MAX_FAULT_KINDS];
    unsigned allowed; /* by any world so far */
    bool has_fields;  /* likewise */
} progress;

void progress_add_world(progress *progress, const ao_world *world);
void progress_add_run(progress *progress, const ao_world *world); /* all but the count of runs */
void progress_add(progress *total, const progress *more);
bool progress_has_faults(const progress *progress);
/* Whether there was no order to vary, so that the runs differed in their commands. */
bool progress_is_of_commands(const progress *progress);
void tally_add(tally *total, const tally *more);

/* The counter for the name, new if need be. If `tally` is NULL, one that nobody reads. NULL if it is full. */
uint64_t *tally_counter(tally *tally, tally_kind kind, const char *name);

#endif
