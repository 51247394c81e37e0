/* Sweeps for a single fault that gives the same failure. Its window may be too narrow for a search to hit. */
#include "shrink/shrinker.h"
#include "sweep/lengths.h"

#include <stddef.h>
#include <string.h>

static swept_lengths choose_lengths(shrinker *shrinker) {
    timeouts timeouts = {0};
    shrinker_run(shrinker, NULL, (request){.level = TRACE_FULL});
    timeouts_add(&timeouts, &shrinker->last.trace);
    return default_lengths(&timeouts);
}

static bool sweep_one_round(shrinker *shrinker, sweep_request wanted) {
    sweep *state = (sweep *)worker_mailbox(&shrinker->worker)->searcher_state;
    memset(state, 0, offsetof(sweep, decisions.digits));
    state->request = wanted;
    faults found = {0};
    bool improved = false;
    while (!improved && !state->is_done && !state->decisions.is_lost && shrinker_has_budget(shrinker)) {
        uint64_t work = state->work, runs = state->progress.runs;
        shrinker_run(shrinker, NULL, (request){.kind = REQUEST_SWEEP});
        shrinker->work += state->work - work;
        shrinker->runs += state->progress.runs - runs;
        if (shrinker->last.verdict.status == VERDICT_ERROR) break;
        vector_copy(found, shrinker->last.schedule.faults);
        improved = verdict_same_failure(&shrinker->last.verdict, &shrinker->target) &&
                   shrinker_try(shrinker, &found, &shrinker->best.faults);
    }
    vector_free(found);
    return improved;
}

bool shrink_to_one_fault(shrinker *shrinker) {
    if (shrinker->best.faults.count < 2 || !shrinker->needs_reference) return false;
    swept_lengths lengths = choose_lengths(shrinker);
    return sweep_one_round(shrinker, (sweep_request){1, ROUND_LISTED, lengths, .downtimes = lengths}) ||
           sweep_one_round(shrinker, (sweep_request){1, ROUND_EXACT, lengths, .downtimes = lengths});
}
