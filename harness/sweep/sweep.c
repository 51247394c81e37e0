/* The loop of a sweep, inside a worker. */
#include "sweep/sweep.h"

#include "check/checks.h"
#include "worker/mailbox.h"

#include <stdio.h>

/* A batch is short enough for progress to show and for Ctrl-C to be felt. */
enum { BATCH_STEPS = 50000, STEPS_PER_RUN = 20, TURNS_DEALT_BY = 3 };

_Static_assert(sizeof(sweep) <= SEARCHER_STATE_SIZE, "a sweep lies in a worker's mailbox");

static void count_run(sweep *sweep, const ao_world *world) {
    progress_add_run(&sweep->progress, world);
    sweep->work += STEPS_PER_RUN + world->run.steps;
    if (!sweep->decisions.fixed) sweep->first_run_decisions = sweep->decisions.made;
    bool is_cut_off = sweep->is_covering && world->verdict->status == VERDICT_INCONCLUSIVE;
    if (is_cut_off && !sweep->progress.cut_off++)
        snprintf(sweep->cut_off_message, sizeof sweep->cut_off_message, "%.500s", world->verdict->message);
}

void sweep_continue(trial *trial, void *state) {
    sweep *sweep = state;
    const sweep_request *request = &sweep->request;
    bool is_orders = *request->types;
    portion portion = {request->shard, request->shards,
                       is_orders                       ? TURNS_DEALT_BY
                       : request->round == ROUND_EXACT ? 1
                                                       : MIN(MAX(request->faults, 1), 2)};
    uint64_t *runs = checks_counter(trial->world, (ao_site){0}, TALLY_SCENARIO, trial->world->scenario->name);
    progress_add_world(&sweep->progress, trial->world);
    for (uint64_t steps = 0; steps < BATCH_STEPS; steps += STEPS_PER_RUN + trial->world->run.steps) {
        sweep->is_done = !decisions_advance(&sweep->decisions, portion, &sweep->is_covering);
        if (sweep->is_done) sweep->is_covering = false;
        if (sweep->is_done) return;
        journal_empty(trial->runner->monitor.journal);
        sweep->progress.runs++, ++*runs;
        (is_orders ? sweep_run_order : sweep_run_faults)(trial, sweep);
        count_run(sweep, trial->world);
        if (trial->world->verdict->status >= VERDICT_FAIL || (is_orders && sweep->is_covering) ||
            sweep->has_regrouped)
            return;
        sweep->covered += sweep->is_covering;
        sweep->is_covering = false;
    }
}
