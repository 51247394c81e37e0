/* The order of the shrinker's passes.
 *
 * Deleting alone ends at about twice the fewest faults, so trades follow. Where three or more faults still
 * remain, the cause may be another way to the same failure, which no small change leads to: then fresh
 * searches in the same context give other starting points. Kinds and times come last, as they cannot lower
 * the count.
 *
 * Trades, fresh searches and kinds try thousands of candidates, nearly all in vain, and an interpreted step
 * takes ten times as long as a compiled one. So there those passes give up once they have long found nothing,
 * and the likeliest of their candidates are tried apart, so that those are never left out. */
#include "shrink/shrink.h"

#include "search/examine.h"
#include "search/mutate.h"
#include "shrink/groups.h"
#include "shrink/holds.h"
#include "sim/interpreter.h"

/* In steps. Each pass has its own share, so that a fruitless one cannot starve the next. */
enum {
    DELETING_WORK = 40000000,
    TRADING_WORK = 5000000,
    RESTARTING_WORK = 3000000,
    SLOW_WORKLOADS_WORK = 300000,
    POLISHING_WORK = 3000000
};
/* In steps that bring no gain. */
enum { TRADING_PATIENCE = 200000, RESTARTING_PATIENCE = 500000, POLISHING_PATIENCE = 100000 };
enum { MAX_RESTARTS = 24, SPARING_RESTARTS = 4, MAX_LEFT_OUT = 16 };

static void allow_work(shrinker *shrinker, uint64_t work) {
    shrinker->work_limit = shrinker->work + work;
    shrinker->patience = 0;
}

static void allow_search(shrinker *shrinker, uint64_t work, uint64_t patience) {
    allow_work(shrinker, work);
    shrinker->patience = shrinker->has_slow_steps ? patience : 0;
    shrinker->fruitless_steps = 0;
}

static void delete_all(shrinker *shrinker) {
    allow_work(shrinker, DELETING_WORK);
    do shrink_by_deleting(shrinker, &shrinker->best.faults);
    while (shrink_commands(shrinker));
}

static void trade_all(shrinker *shrinker) {
    faults *best = &shrinker->best.faults;
    allow_search(shrinker, TRADING_WORK, TRADING_PATIENCE);
    while (shrink_by_trading(shrinker, best, false) || shrink_by_trading(shrinker, best, true))
        shrink_by_deleting(shrinker, best);
    if (!shrinker->has_slow_steps || shrinker_has_budget(shrinker)) return;
    allow_work(shrinker, TRADING_WORK);
    while (shrink_in_place(shrinker, 2)) shrink_by_deleting(shrinker, best);
}

static bool restart(shrinker *shrinker) {
    faults *best = &shrinker->best.faults, other = {0};
    size_t before = best->count;
    uint64_t random = 0;
    allow_search(shrinker, RESTARTING_WORK, RESTARTING_PATIENCE);
    for (int found = 0, in_vain = 0;
         found < MAX_RESTARTS && best->count > 2 && shrinker_has_budget(shrinker);) {
        input input;
        uint8_t bytes[MAX_INPUT_SIZE];
        input.count = 0;
        input_add_faults(&input, STRATEGY_PORTFOLIO, &random);
        if (!shrinker_run(shrinker, NULL,
                          (request){.kind = REQUEST_RUN_BYTES,
                                    .bytes = bytes,
                                    .size = input_encode(&input, bytes, sizeof bytes)}))
            continue;
        found++;
        shrinker->fruitless_steps = 0;
        vector_copy(other, shrinker->last.schedule.faults);
        shrink_by_deleting(shrinker, &other);
        in_vain = other.count < best->count ? 0 : in_vain + 1;
        if (!in_vain) vector_copy(*best, other);
        if (in_vain >= SPARING_RESTARTS && shrinker_is_sparing(shrinker)) break;
    }
    vector_free(other);
    return best->count < before;
}

static void simplify_kinds_in_place(shrinker *shrinker) {
    allow_work(shrinker, POLISHING_WORK);
    while (shrink_by_naming_overtakers(shrinker, true) || shrink_groups(shrinker) ||
           shrink_in_place(shrinker, 1))
        continue;
}

static void simplify_kinds(shrinker *shrinker) {
    if (shrinker_is_sparing(shrinker)) simplify_kinds_in_place(shrinker);
    allow_search(shrinker, POLISHING_WORK, POLISHING_PATIENCE);
    while (shrink_kinds(shrinker)) continue;
    if (shrinker->has_slow_steps && !shrinker_has_budget(shrinker)) simplify_kinds_in_place(shrinker);
}

static void run_passes(shrinker *shrinker, const context *found) {
    delete_all(shrinker);
    allow_work(shrinker, shrinker->has_slow_steps ? SLOW_WORKLOADS_WORK : RESTARTING_WORK);
    shrink_by_other_workloads(shrinker, found);
    trade_all(shrinker);
    if (restart(shrinker)) trade_all(shrinker);
    simplify_kinds(shrinker);
    allow_work(shrinker, POLISHING_WORK);
    holds_to_lags(shrinker);
    while (shrink_values(shrinker) || shrink_times(shrinker) || shrink_commands(shrinker) ||
           shrink_by_deleting(shrinker, &shrinker->best.faults))
        continue;
    allow_work(shrinker, POLISHING_WORK);
    while (shrink_by_naming_overtakers(shrinker, false)) continue;
}

/* False if the failure does not show in this build. */
static bool shrink_in_build(const program *program, bool sanitized, bool keeps_line, const result *failure,
                            schedule *shrunk, uint64_t *runs) {
    shrinker *shrinker = memory_zeroed(sizeof *shrinker);
    shrinker->worker = worker_for(program, sanitized);
    shrinker->worker.hasty = true;
    shrinker->worker.patience_seconds = MIN(program->timeout_seconds, 1);
    shrinker->has_slow_steps = the_interpreter->has_slow_steps;
    shrinker->target = failure->verdict;
    /* A hasty worker finds no line for a death, and a digest has none of its own. */
    bool has_own_line = !result_died(failure) || failure->verdict.variant == CRASH_SEEN_BY_HOST;
    shrinker->keeps_line = keeps_line && has_own_line && !result_failed_as(failure, FAILURE_DIVERGED);
    shrinker->needs_reference = failure->reference_passed;
    schedule_copy(&shrinker->best, &failure->schedule);
    worker_use(&shrinker->worker, &shrinker->best.context);
    shrinker_run(shrinker, NULL, (request){.kind = REQUEST_DESCRIBE});
    shrinker->description = shrinker->last.trace;
    shrinker->last.trace = (trace){0};
    bool shows = shrinker_run(shrinker, &shrinker->best.faults, (request){0});
    /* A hang that only the clock ends is paid for in every candidate. One that a host ends must not be
     * overtaken by the clock on a busy machine, as it would then be another failure. */
    if (result_failed_as(&shrinker->last, FAILURE_HANG) && !shrinker->worker.child.pid)
        shrinker->worker.patience_seconds = MIN(program->timeout_seconds, 0.1);
    /* Without faults, only the line tells one failure of a property from another. */
    bool lacks_line =
        !shrinker->needs_reference && has_own_line && shrinker->last.verdict.line != shrinker->target.line;
    if ((!shows || lacks_line) && verdict_same_failure(&shrinker->last.verdict, &shrinker->target)) {
        shrinker->line_needs_trace = true;
        shows = shrinker_run(shrinker, &shrinker->best.faults, (request){0});
    }
    if (shows) run_passes(shrinker, &failure->schedule.context);
    schedule_copy(shrunk, &shrinker->best);
    *runs += shrinker->runs;
    trace_free(&shrinker->description);
    worker_free(&shrinker->worker);
    schedule_free(&shrinker->best);
    result_free(&shrinker->last);
    table_free(&shrinker->tried);
    free(shrinker);
    return shows;
}

static bool adopt_if_alike(const program *program, bool sanitized, const schedule *shrunk, result *failure) {
    result examined = {0};
    examine(program, sanitized, shrunk, (request){0}, &examined);
    bool alike = verdict_same_failure(&examined.verdict, &failure->verdict);
    if (examined.verdict.status == VERDICT_ERROR) shrinker_warn(&examined.verdict);
    if (alike) result_swap(&examined, failure);
    result_free(&examined);
    return alike;
}

uint64_t shrink(const program *program, bool sanitized, bool keeps_line, result *failure) {
    schedule shrunk = {0};
    uint64_t runs = 0;
    if (result_failed_as(failure, FAILURE_NONDETERMINISTIC)) {
        /* Two runs of one candidate need not agree, so only the plainest is tried. */
        context_copy(&shrunk.context, &failure->schedule.context);
        adopt_if_alike(program, sanitized, &shrunk, failure);
    } else {
        /* The optimized build is several times faster, and the result is examined in the other all the same.
         */
        bool done = !result_died(failure) &&
                    shrink_in_build(program, false, keeps_line, failure, &shrunk, &runs) &&
                    adopt_if_alike(program, sanitized, &shrunk, failure);
        if (!done && shrink_in_build(program, sanitized, keeps_line, failure, &shrunk, &runs))
            adopt_if_alike(program, sanitized, &shrunk, failure);
    }
    schedule_free(&shrunk);
    return runs;
}

bool find_nearest_pass(const program *program, bool sanitized, const result *failure, result *pass,
                       size_t *left_out) {
    const faults *all = &failure->schedule.faults;
    if (!all->count || result_failed_as(failure, FAILURE_NONDETERMINISTIC)) return false;
    worker worker = worker_for(program, sanitized);
    worker.hasty = true;
    worker.patience_seconds = MIN(program->timeout_seconds, 1);
    worker_use(&worker, &failure->schedule.context);
    faults fewer = {0};
    bool found = false;
    /* The faults are in the order in which they fired, so the last one left out keeps the longest common
     * start. */
    for (size_t tried = 0; tried <= MIN(all->count, MAX_LEFT_OUT) && !found; tried++) {
        *left_out = tried < MIN(all->count, MAX_LEFT_OUT) ? all->count - 1 - tried : SIZE_MAX;
        fewer.count = 0;
        for (size_t at = 0; *left_out != SIZE_MAX && at < all->count; at++)
            if (at != *left_out) vector_push(fewer, all->items[at]);
        worker_ask(&worker, (request){.level = TRACE_FULL, .wants_context = true}, &fewer, pass);
        found = pass->verdict.status == VERDICT_PASS;
    }
    vector_free(fewer);
    worker_free(&worker);
    return found;
}
