/* Counts by name over many runs. It has no pointers, so that it can lie in a shared page. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include "base/names.h"

enum { MAX_TALLIES = 4096 };

typedef enum tally_kind { TALLY_SOMETIMES, TALLY_TOKEN, TALLY_AGREEMENT, TALLY_OUTCOME, TALLY_SCENARIO } tally_kind;

typedef struct tally_entry {
    tally_kind kind;
    uint64_t hash, count;
    char name[MAX_NAME_SIZE + 1];
} tally_entry;

typedef struct tally {
    size_t count;
    tally_entry entries[MAX_TALLIES];
} tally;

/* The counter for the name, new if need be. If `tally` is NULL, one that nobody reads. NULL if it is full. */
uint64_t *tally_counter(tally *tally, tally_kind kind, const char *name);

#endif
