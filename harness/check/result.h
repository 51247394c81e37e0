/* All that is known of one finished run. */
#ifndef CHECK_RESULT_H
#define CHECK_RESULT_H

#include "schedule/schedule.h"
#include "sim/trace.h"
#include "sim/verdict.h"

/* A zeroed result is empty. */
typedef struct result {
    verdict verdict;
    schedule schedule; /* the faults that fired, and the completed context if it was wanted */
    trace trace;
    text output; /* what the model printed, or its dying words */
    uint32_t steps, deliveries;
    int64_t horizon_us;
    bool reference_passed;
    bool was_given_up; /* at its deadline, so it is inconclusive */
} result;

static inline bool result_failed_as(const result *result, failure_kind kind) {
    return result->verdict.status == VERDICT_FAIL && result->verdict.kind == kind;
}

static inline bool result_died(const result *result) {
    return result_failed_as(result, FAILURE_CRASH) || result_failed_as(result, FAILURE_HANG);
}

static inline void result_swap(result *a, result *b) {
    result first = *a;
    *a = *b;
    *b = first;
}

size_t result_stale_count(const result *result);
void result_free(result *result);

/* Finds the first records of two traces that tell of different things; a trace's count if it has ended there.
 * With `faults_too` false, the faults themselves are passed over. False if the traces do not part. */
bool traces_part(const trace *a, const trace *b, bool faults_too, size_t *in_a, size_t *in_b);
/* "at 3ms, NODE does this", or "the run ends". */
void trace_print_moment(text *out, const trace *trace, size_t at);

#endif
