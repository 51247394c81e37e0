/* Counts through every sequence of decisions that runs can make, where each decision's choices depend on
 * those before it. It has no pointers, so that it outlives a worker. */
#ifndef SWEEP_DECISIONS_H
#define SWEEP_DECISIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_DECISIONS = 1 << 20, MAX_OPEN_LENGTHS = 16 };

/* Zeroed, it stands before the first run. A turn is a decision other than 0. */
typedef struct decisions {
    bool has_begun;
    bool is_lost;   /* a run made too many decisions, or did not repeat those before */
    uint32_t made;  /* by the present run */
    uint32_t fixed; /* the rest will be 0 */
    /* A length is a decision whose next choice its own runs find. */
    struct {
        uint32_t place;
        int64_t us, next_us;
    } lengths[MAX_OPEN_LENGTHS];
    struct {
        uint32_t taken, choices;
    } digits[MAX_DECISIONS];
} decisions;

/* Runs are dealt to shards by their first `turns` turns. */
typedef struct portion {
    unsigned shard, shards, turns;
} portion;

/* From 0 to `choices` - 1. */
uint32_t decisions_make(decisions *decisions, uint32_t choices);
/* The run's length with that number. It starts at `least_us`, and goes on to the lowest that is proposed
 * while it stands. It cannot be a run's first turn. */
int64_t decisions_make_length(decisions *decisions, unsigned number, int64_t least_us);
void decisions_propose_length(decisions *decisions, unsigned number, int64_t longer_us);
/* Moves to the next run that the shard must make, and says whether that is its own or only leads to its own.
 * False at the end. */
bool decisions_advance(decisions *decisions, portion portion, bool *is_own);
/* How far the first turn has come, from 0 to 1. */
double decisions_fraction(const decisions *decisions, uint32_t first_run_decisions);

#endif
