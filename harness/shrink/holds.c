/* Turns lags into holds that name what they wait for, and back. */
#include "shrink/holds.h"

static bool try_overtakers(shrinker *shrinker, const trace *outline, size_t place, bool are_messages,
                           bool elsewhere) {
    event_id delayed = shrinker->best.faults.items[place].event;
    bool improved = false, is_delayed = false;
    FOR_EACH(record, outline->records) {
        if (event_equals(&record->event, &delayed)) is_delayed = record->kind == RECORD_FAULT;
        if (improved || !is_delayed || record->kind != RECORD_HANDLE ||
            (record->event.kind == EVENT_MESSAGE) != are_messages ||
            (record->node != delayed.node) != elsewhere)
            continue;
        improved = shrinker_try_replacing(
            shrinker, place, (fault){.kind = FAULT_HOLD, .event = delayed, .until = record->event});
    }
    return improved;
}

bool shrink_by_naming_overtakers(shrinker *shrinker, bool are_messages) {
    const faults *best = &shrinker->best.faults;
    trace outline = shrinker_outline(shrinker, best);
    bool improved = false;
    for (size_t at = 0; at < best->count && !improved && shrinker_has_budget(shrinker); at++) {
        const fault *delay = &best->items[at];
        if (delay->event.kind == EVENT_MESSAGE && (delay->kind == FAULT_HOLD || delay->kind == FAULT_LAG))
            improved = try_overtakers(shrinker, &outline, at, are_messages, false) ||
                       (are_messages && try_overtakers(shrinker, &outline, at, true, true));
    }
    trace_free(&outline);
    return improved;
}

/* A lag that ended at the same instant would bring the message before the timer or the command. */
static int64_t length_of_hold(shrinker *shrinker, const event_id *held) {
    trace outline = shrinker_outline(shrinker, &shrinker->best.faults);
    int64_t from_us = 0, until_us = 0;
    FOR_EACH(record, outline.records)
        if (event_equals(&record->event, held))
            *(record->kind == RECORD_FAULT ? &from_us : &until_us) = record->at_us;
    trace_free(&outline);
    return MAX(until_us - from_us, 0) + 1;
}

void holds_to_lags(shrinker *shrinker) {
    faults *best = &shrinker->best.faults, candidate = {0};
    for (size_t at = 0; at < best->count; at++) {
        fault hold = best->items[at];
        if (!hold.until.kind || hold.until.kind == EVENT_MESSAGE) continue;
        vector_copy(candidate, *best);
        candidate.items[at] = (fault){
            .kind = FAULT_LAG, .event = hold.event, .length_us = length_of_hold(shrinker, &hold.event)};
        if (shrinker_run(shrinker, &candidate, (request){0}))
            vector_copy(*best, shrinker->last.schedule.faults);
    }
    table_empty(&shrinker->tried); /* the holds may yet be the plainest */
    vector_free(candidate);
}
