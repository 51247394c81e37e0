/* Runs a schedule or an input in fresh processes, and tests that it goes the same way twice. */
#include "search/examine.h"

#include "search/plan.h"

worker worker_for(const program *program, bool sanitized) {
    return (worker){.program = program, .sanitized = sanitized, .serve = plan_serve};
}

/* The nearest record up to there that has a place in the source. */
static const record *record_with_site(const trace *trace, size_t at) {
    for (at = MIN(at + 1, trace->records.count); at--;)
        if (*trace->records.items[at].file) return &trace->records.items[at];
    return NULL;
}

/* A process that ran out of memory after its verdict leaves that verdict, and only the start of its trace. */
static void compare_runs(result *result, const struct result *again, bool has_lost_worker) {
    size_t here, there;
    bool parted = traces_part(&result->trace, &again->trace, true, &here, &there);
    bool ended = here == result->trace.records.count || there == again->trace.records.count;
    if (ended && (has_lost_worker || result_died(result) || result_died(again) || result->trace.overflowed ||
                  again->trace.overflowed))
        return;
    /* The reference run decides how long a loop is followed, and the second run has none. */
    if (parted && ended && (result->verdict.has_late_loop || again->verdict.has_late_loop)) return;
    text message = {0};
    if (parted) {
        text_add(&message, "one schedule gave two traces. The first event that differs:\n  one run:    ");
        trace_print_moment(&message, &again->trace, there);
        text_add(&message, "\n  the other:  ");
        trace_print_moment(&message, &result->trace, here);
    } else if (result->verdict.has_digest && again->verdict.has_digest &&
               result->verdict.digest != again->verdict.digest) {
        text_add(&message, "one schedule gave two digests, after the same events");
    } else {
        return;
    }
    text_add(&message, "\nLook for a global, the real clock, an address, or memory that was never set.");
    const record *place = record_with_site(&result->trace, here);
    result->verdict.step = place ? place->step : 0;
    verdict_set_failure(&result->verdict, FAILURE_NONDETERMINISTIC, "trace",
                        place ? (ao_site){place->file, place->line} : (ao_site){0}, message.bytes);
    text_free(&message);
}

/* The second run is the first in its process, where the other follows a reference run. So what survives from
 * run to run shows, and so does what differs between processes. */
void examine(const program *program, bool sanitized, const schedule *schedule, request request,
             result *result) {
    worker worker = worker_for(program, sanitized);
    request.level = MAX(request.level, TRACE_FULL);
    request.wants_context = true;
    worker_use(&worker, &schedule->context);
    worker_ask(&worker, request, &schedule->faults, result);
    result->schedule.expect = schedule->expect;
    if (result->verdict.status != VERDICT_ERROR && !result->was_given_up &&
        !result_failed_as(result, FAILURE_HANG)) {
        struct result again = {0};
        bool has_lost_worker = !worker.child.pid;
        worker_retire(&worker);
        worker.hasty = true;
        worker_use(&worker, &result->schedule.context);
        worker_ask(&worker,
                   (struct request){
                       .kind = REQUEST_RUN_ALONE, .level = TRACE_FULL, .horizon_us = result->horizon_us},
                   &result->schedule.faults, &again);
        has_lost_worker |= !worker.child.pid;
        if (again.verdict.status != VERDICT_ERROR) compare_runs(result, &again, has_lost_worker);
        if (again.verdict.error == ERROR_OWN) result->verdict = again.verdict;
        result_free(&again);
    }
    worker_free(&worker);
}
