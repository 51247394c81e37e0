/* Deletes optional commands, and renumbers the faults so that they still aim at the same events. */
#include "shrink/shrinker.h"

typedef struct lineage {
    trace outline;
    VECTOR(size_t) roots; /* by step: the place, plus one, of the command that it came from; or 0 */
} lineage;

static bool is_optional(const shrinker *shrinker, const command *command) {
    FOR_EACH(answer, shrinker->description.records)
        if (answer->kind == RECORD_ANSWER && answer->detail == ANSWER_OPTIONAL &&
            answer->event.node == command->node && answer->event.type == command->type)
            return true;
    return false;
}

static void trace_lineage(shrinker *shrinker, lineage *lineage) {
    trace_free(&lineage->outline);
    lineage->roots.count = 0;
    vector_push(lineage->roots, 0);
    if (!shrinker->best.faults.count) return;
    lineage->outline = shrinker_outline(shrinker, &shrinker->best.faults);
    FOR_EACH(record, lineage->outline.records) {
        if (record->kind != RECORD_HANDLE) continue;
        size_t inherited = record->cause < lineage->roots.count ? lineage->roots.items[record->cause] : 0;
        vector_push(lineage->roots, record->event.kind == EVENT_COMMAND ? record->number + 1 : inherited);
    }
}

/* Whether this is the record at which its event got its occurrence. */
static bool is_counted(const record *record) {
    if (record->kind == RECORD_SEND || record->kind == RECORD_CHOICE) return true;
    return record->kind == RECORD_HANDLE && record->event.kind != EVENT_MESSAGE && record->event.copy == 1;
}

/* False if the event itself goes with a deleted command. */
static bool renumber(event_id *event, const lineage *lineage, const bool *deleted) {
    uint32_t gone = 0;
    FOR_EACH(record, lineage->outline.records) {
        const event_id *other = &record->event;
        if (other->type != event->type || other->node != event->node || other->from != event->from ||
            other->kind != event->kind || other->asks != event->asks)
            continue;
        if (!is_counted(record) || other->occurrence > event->occurrence ||
            record->step >= lineage->roots.count)
            continue;
        size_t root = lineage->roots.items[record->step];
        if (!root || !deleted[root - 1]) continue;
        if (other->occurrence == event->occurrence) return false;
        gone++;
    }
    event->occurrence -= gone;
    return true;
}

static bool try_without(shrinker *shrinker, const lineage *lineage, const bool *deleted) {
    const context *best = &shrinker->best.context;
    context fewer = {0}, view = *best;
    view.commands = (commands){0};
    for (size_t at = 0; at < best->commands.count; at++)
        if (!deleted[at]) vector_push(view.commands, best->commands.items[at]);
    context_copy(&fewer, &view);
    vector_free(view.commands);
    faults aimed = {0};
    FOR_EACH(old, shrinker->best.faults) {
        fault fault = *old;
        if (fault.until.kind && !renumber(&fault.until, lineage, deleted)) fault.until = (event_id){0};
        if (fault_is_timed(&fault) || renumber(&fault.event, lineage, deleted)) vector_push(aimed, fault);
    }
    bool kept = shrinker_try_context(shrinker, &fewer, &aimed);
    context_free(&fewer);
    vector_free(aimed);
    return kept;
}

typedef VECTOR(size_t) places;

static void list_places(const shrinker *shrinker, bool checkpoints, places *places) {
    const commands *all = &shrinker->best.context.commands;
    places->count = 0;
    for (size_t at = 0; at < all->count; at++)
        if (checkpoints ? !all->items[at].type
                        : all->items[at].type && is_optional(shrinker, &all->items[at]))
            vector_push(*places, at);
}

static bool try_deleting(shrinker *shrinker, const lineage *lineage, const size_t *first, size_t count) {
    bool *deleted = memory_zeroed(shrinker->best.context.commands.count);
    for (size_t at = 0; at < count; at++) deleted[first[at]] = true;
    bool kept = count && try_without(shrinker, lineage, deleted);
    free(deleted);
    return kept;
}

/* A checkpoint tells what the live system held after all the commands before it. So if one is the failure,
 * only what follows it can go; and otherwise the checkpoints go before any command does. */
static bool delete_around_checkpoints(shrinker *shrinker, const lineage *lineage, bool *is_failure) {
    places going = {0};
    list_places(shrinker, true, &going);
    *is_failure = going.count && !shrinker->needs_reference && shrinker->target.kind == FAILURE_DIVERGED;
    if (*is_failure) {
        shrinker_run(shrinker, NULL, (request){0});
        const commands *all = &shrinker->best.context.commands;
        bool after = false;
        going.count = 0;
        for (size_t at = 0; at < all->count; at++) {
            const command *command = &all->items[at];
            bool fails = !command->type && command->site.line == shrinker->last.verdict.line;
            if (!fails && (!command->type || (after && is_optional(shrinker, command))))
                vector_push(going, at);
            after |= fails;
        }
    }
    bool improved = try_deleting(shrinker, lineage, going.items, going.count);
    vector_free(going);
    return improved;
}

static bool delete_stretches(shrinker *shrinker, lineage *lineage, places *optional, size_t size) {
    bool improved = false;
    for (size_t end = optional->count; end && shrinker_has_budget(shrinker);) {
        size_t start = end - MIN(end, size);
        if (try_deleting(shrinker, lineage, optional->items + start, end - start)) {
            improved = true;
            trace_lineage(shrinker, lineage);
            list_places(shrinker, false, optional);
        }
        end = start;
    }
    return improved;
}

bool shrink_commands(shrinker *shrinker) {
    /* A goal that fails with no fault would go on failing with no commands at all. */
    if (shrinker->target.kind == FAILURE_STUCK && !shrinker->needs_reference) return false;
    lineage lineage = {0};
    places optional = {0};
    bool is_checkpoint;
    trace_lineage(shrinker, &lineage);
    bool improved = delete_around_checkpoints(shrinker, &lineage, &is_checkpoint);
    if (improved) trace_lineage(shrinker, &lineage);
    if (!is_checkpoint) list_places(shrinker, false, &optional);
    for (size_t size = optional.count; size; size = size == 1 ? 0 : (MIN(size, optional.count) + 1) / 2)
        improved |= delete_stretches(shrinker, &lineage, &optional, size);
    trace_free(&lineage.outline);
    vector_free(lineage.roots);
    vector_free(optional);
    return improved;
}
