/* The page through which a worker gets a request and gives its result. It outlives the worker's death. */
#ifndef WORKER_MAILBOX_H
#define WORKER_MAILBOX_H

#include "base/file.h"
#include "check/tally.h"
#include "sim/trace.h"
#include "sim/verdict.h"
#include <stdalign.h>

#define WORKER_ARGUMENT "--internal-worker"

enum { JOURNAL_CAPACITY = 256 << 20, COVERAGE_PLACES = 1 << 16, SEARCHER_STATE_SIZE = 9 << 20 };

typedef enum request_kind {
    REQUEST_RUN,
    REQUEST_RUN_ALONE, /* with no reference run before it, and so no comparison */
    REQUEST_RUN_BYTES, /* a plan on top of the context and the faults */
    REQUEST_SWEEP,     /* more of the sweep in `searcher_state` */
    REQUEST_SHORTEN,   /* the search in `searcher_state`, which starts from the faults */
    REQUEST_DESCRIBE,  /* the answers about the world */
    REQUEST_CONTRACT   /* ANSWER_CONTRACT, from the reference run */
} request_kind;

typedef struct request {
    request_kind kind;
    trace_level level;
    bool wants_context;  /* as it was completed, with its commands */
    bool wants_log;      /* ANSWER_LOG */
    bool wants_snapshot; /* ANSWER_SNAPSHOT */
    bool wants_coverage; /* of this run alone, in `coverage` */
    /* By clock_seconds(), or 0 for none. After it, or after an interrupt, a long run is given up. */
    double deadline;
    int64_t horizon_us; /* for a run alone */
    const void *bytes;
    size_t size;
} request;

typedef enum worker_phase {
    WORKER_STARTING,
    WORKER_SETTING_UP,
    WORKER_IN_REFERENCE,
    WORKER_RUNNING
} worker_phase;

typedef struct mailbox {
    request request;
    size_t context_size; /* 0 means the same context as last time */
    size_t faults_size;
    bool stops_at_loaded_code; /* since another build is to serve the request then */
    bool has_loaded_code;

    volatile worker_phase phase;
    volatile uint64_t pulse;
    verdict verdict;
    uint32_t steps, deliveries;
    int64_t horizon_us;
    bool reference_passed;
    size_t completed_size;
    uint8_t coverage[COVERAGE_PLACES]; /* the features, and then the edges of an instrumented model */

    tally tally;                                          /* of all requests */
    alignas(16) char searcher_state[SEARCHER_STATE_SIZE]; /* the caller's and the searcher's; it lasts from
                                                       request to request */
    /* The request's context, faults and bytes; later, the completed context. */
    char text[MAX_FILE_SIZE];
} mailbox;

static inline journal *mailbox_journal(mailbox *mailbox) {
    return (journal *)(mailbox + 1);
}

#endif
