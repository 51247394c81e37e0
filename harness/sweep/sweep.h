/* A sweep makes every run of some kind. It goes on inside a worker, a batch of runs to a request, and keeps
 * its place in the worker's mailbox. */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "check/trial.h"
#include "sweep/decisions.h"

enum {
    MAX_SWEPT_FAULTS = MAX_OPEN_LENGTHS,
    MAX_SWEPT_LENGTHS = 32,
    MAX_ORDERED_MESSAGES = 64,
    MAX_TYPES_SIZE = 1024
};

typedef struct swept_lengths {
    size_t count;
    size_t used;                   /* the rest were past what the contract allows */
    int64_t us[MAX_SWEPT_LENGTHS]; /* rising */
} swept_lengths;

/* Each later round has schedules that the earlier ones lack, and many more of them. */
typedef enum sweep_round {
    ROUND_LISTED, /* the listed lengths, and cuts of one node from all */
    ROUND_GROUPS, /* the same, but with a cut between two groups */
    ROUND_EXACT   /* every length that changes what a node sees, and every cut */
} sweep_round;

/* Every schedule with exactly that many faults or, if there are types, every order of their messages. */
typedef struct sweep_request {
    unsigned faults;
    sweep_round round;
    swept_lengths lags, downtimes;
    char types[MAX_TYPES_SIZE];
    bool across_nodes; /* two orders differ even if each node sees the same */
    unsigned shard, shards;
} sweep_request;

/* A message that is being ordered. Names are text, as their numbers differ between processes. */
typedef struct swept_message {
    char from[MAX_NAME_SIZE + 1], node[MAX_NAME_SIZE + 1], type[MAX_NAME_SIZE + 1];
    uint32_t occurrence;
    uint64_t hash;
} swept_message;

typedef struct sweep {
    sweep_request request;
    bool is_done;
    bool is_covering; /* the last run is one of the request's, and no mere step towards them */
    uint64_t covered; /* of those that passed; the caller adds the one that ends a batch */
    uint32_t first_run_decisions;
    uint64_t work; /* in steps, of all requests */
    bool has_groups,
        has_too_many_nodes; /* some world has enough nodes for two groups, or too many to try their cuts */
    bool has_clocks;        /* whose steps and drifts were tried at some sizes only */
    progress progress;
    char cut_off_message[512];

    /* For orders: the messages, and those of the last run as it delivered them. */
    size_t message_count, delivered_count;
    swept_message messages[MAX_ORDERED_MESSAGES];
    uint8_t delivered[MAX_ORDERED_MESSAGES];
    uint8_t groups[MAX_ORDERED_MESSAGES]; /* by message: only those of one group wait for each other */
    bool has_regrouped; /* a run has shown that two groups affect each other, so the sweep must start over */

    decisions decisions;
} sweep;

/* Makes the next few runs. It stops after one that fails, and after each order. */
void sweep_continue(trial *trial, void *state);

/* One run of each kind, as the decisions have it. Each clears `is_covering` if the run turns out to be no
 * part of the request. */
void sweep_run_faults(trial *trial, sweep *sweep);
void sweep_run_order(trial *trial, sweep *sweep);

#endif
