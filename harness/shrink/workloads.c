/* Where the commands were made up, another workload may have a shorter way to the failure: fewer commands
 * than deleting can reach, or commands that already come in an order which took a fault. */
#include "shrink/shrinker.h"

#include <string.h>

enum { FEW_COMMANDS = 2, MAX_STARTS = 32, MAX_WORKLOADS = 4000 };

/* Leaves the run in `last`, with the commands that the scenario has listed. */
static bool run_in(shrinker *shrinker, const context *base, uint64_t workload, const faults *faults) {
    context listed = {0};
    context_copy(&listed, base);
    listed.commands.count = listed.own_commands = listed.has_windows = 0;
    listed.workload = workload;
    worker_use(&shrinker->worker, &listed);
    bool fails = shrinker_run(shrinker, faults, (request){.wants_context = true});
    shrinker->work += shrinker->last.steps; /* for its reference run */
    worker_use(&shrinker->worker, &shrinker->best.context);
    context_free(&listed);
    return fails;
}

static bool fails_with(shrinker *shrinker, const context *base, uint64_t workload) {
    return run_in(shrinker, base, workload, NULL) && shrinker->last.verdict.line == shrinker->target.line;
}

static bool have_same_commands(const context *a, const context *b) {
    bool are_same = a->commands.count == b->commands.count;
    for (size_t at = 0; are_same && at < a->commands.count; at++) {
        const command *first = &a->commands.items[at], *second = &b->commands.items[at];
        are_same = first->type && first->type == second->type && first->at_us == second->at_us &&
                   !strcmp(first->json, second->json);
    }
    return are_same;
}

static void describe_again(shrinker *shrinker) {
    worker_use(&shrinker->worker, &shrinker->best.context);
    shrinker->context_hash++;
    shrinker_run(shrinker, NULL, (request){.kind = REQUEST_DESCRIBE});
    trace_free(&shrinker->description);
    shrinker->description = shrinker->last.trace;
    shrinker->last.trace = (trace){0};
}

void shrink_commands_by_other_workloads(shrinker *shrinker, const context *found) {
    context *best = &shrinker->best.context, shortest = {0};
    if (shrinker->needs_reference || shrinker->keeps_workload || best->commands.count <= FEW_COMMANDS ||
        best->commands.count == found->commands.count || !fails_with(shrinker, found, found->workload) ||
        !have_same_commands(&shrinker->last.schedule.context, found))
        return;
    context_copy(&shortest, best);
    for (uint64_t workload = 1, starts = 0;
         starts < MAX_STARTS && shortest.commands.count > FEW_COMMANDS && shrinker_has_budget(shrinker);
         workload++) {
        if (!fails_with(shrinker, found, workload)) continue;
        if (have_same_commands(&shrinker->last.schedule.context, found) && workload != found->workload) break;
        starts++;
        context_copy(best, &shrinker->last.schedule.context);
        describe_again(shrinker);
        while (shrink_commands(shrinker)) continue;
        if (best->commands.count < shortest.commands.count) context_copy(&shortest, best);
    }
    context_copy(best, &shortest);
    describe_again(shrinker);
    context_free(&shortest);
}

/* All but one, or the last few. The first ones often only set the stage, and without them the rest come
 * sooner. */
static void draw_fewer(faults *fewer, const faults *all, uint64_t random) {
    bool is_sooner = random_below(&random, 2);
    size_t left_out = random_below(&random, all->count - is_sooner);
    fewer->count = 0;
    for (size_t at = is_sooner ? left_out : 0; at < all->count; at++) {
        fault fault = all->items[at];
        fault.event.occurrence -= is_sooner && fault.event.occurrence > 1 && random_below(&random, 2);
        fault.until.occurrence -= is_sooner && fault.until.occurrence > 1 && random_below(&random, 2);
        if (at != left_out) vector_push(*fewer, fault);
    }
}

bool shrink_faults_by_other_workloads(shrinker *shrinker, const context *found) {
    faults *best = &shrinker->best.faults, fewer = {0};
    const result *last = &shrinker->last;
    if (best->count < 2 || !found->workload || shrinker->keeps_workload) return false;
    run_in(shrinker, found, found->workload, NULL);
    if (!have_same_commands(&last->schedule.context, found)) return false;
    bool improved = false;
    for (uint64_t workload = 1; workload <= MAX_WORKLOADS && !improved && shrinker_has_budget(shrinker);
         workload++) {
        draw_fewer(&fewer, best, workload);
        improved = run_in(shrinker, found, workload, &fewer) && last->reference_passed;
    }
    vector_free(fewer);
    if (!improved) return false;
    schedule_copy(&shrinker->best, &last->schedule);
    describe_again(shrinker);
    return true;
}
