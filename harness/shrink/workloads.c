/* A failure that needs no fault often has a shorter way to it than deleting commands can reach. So where the
 * commands were made up, other workloads give other starting points. */
#include "shrink/shrinker.h"

#include <string.h>

enum { FEW_COMMANDS = 2, MAX_STARTS = 32 };

/* Leaves the run in `last`, with the commands that the scenario has listed. */
static bool fails_with(shrinker *shrinker, const context *base, uint64_t workload) {
    context listed = {0};
    context_copy(&listed, base);
    listed.commands.count = listed.own_commands = listed.has_windows = 0;
    listed.workload = workload;
    worker_use(&shrinker->worker, &listed);
    bool fails = shrinker_run(shrinker, NULL, (request){.wants_context = true}) &&
                 shrinker->last.verdict.line == shrinker->target.line;
    worker_use(&shrinker->worker, &shrinker->best.context);
    context_free(&listed);
    return fails;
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

void shrink_by_other_workloads(shrinker *shrinker, const context *found) {
    context *best = &shrinker->best.context, shortest = {0};
    if (shrinker->needs_reference || best->commands.count <= FEW_COMMANDS ||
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
