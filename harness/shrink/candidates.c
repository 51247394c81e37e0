/* Every single fault that is worth trying in a run, read from its outline. */
#include "shrink/candidates.h"

static void add_with_lengths(faults *found, fault fault, const lengths *lengths) {
    FOR_EACH(length, *lengths) {
        fault.length_us = *length;
        vector_push(*found, fault);
    }
}

static bool is_arrival(const record *record) {
    return (record->kind == RECORD_HANDLE || record->kind == RECORD_LOST) &&
           record->event.kind == EVENT_MESSAGE;
}

static void add_for_arrival(const candidate_request *request, const record *arrival, faults *found) {
    const record *end = request->outline->records.items + request->outline->records.count;
    unsigned left = request->overtakers;
    for (const record *later = arrival + 1; later < end && left; later++) {
        if (later->kind != RECORD_HANDLE || !is_arrival(later) || later->node != arrival->node) continue;
        vector_push(*found, (fault){.kind = FAULT_HOLD, .event = arrival->event, .until = later->event});
        left--;
    }
    vector_push(*found, (fault){.kind = FAULT_HOLD, .event = arrival->event});
    vector_push(*found, (fault){.kind = FAULT_DROP, .event = arrival->event});
    add_with_lengths(found, (fault){.kind = FAULT_LAG, .event = arrival->event}, request->lags);
    add_with_lengths(found, (fault){.kind = FAULT_DUPLICATE, .event = arrival->event}, request->lags);
}

static uint32_t count_effects(const trace *outline, const record *step) {
    uint32_t effects = 0;
    for (const record *at = step + 1;
         at < outline->records.items + outline->records.count && at->kind != RECORD_HANDLE; at++)
        effects += at->kind == RECORD_SEND || at->kind == RECORD_COMMIT || at->kind == RECORD_EFFECT;
    return effects;
}

static void add_for_handler(const candidate_request *request, const record *step, faults *found) {
    uint32_t effects = count_effects(request->outline, step);
    bool is_timer = step->event.kind == EVENT_TIMER;
    if (is_timer && !effects && step->event.occurrence > request->per_route) return; /* an idle frame */
    if (is_timer) add_with_lengths(found, (fault){.kind = FAULT_LAG, .event = step->event}, request->lags);
    for (uint32_t done = 0; done <= effects; done++)
        add_with_lengths(found, (fault){.kind = FAULT_CRASH, .event = step->event, .effects = done},
                         request->outages);
}

void candidates_list(const candidate_request *request, faults *found) {
    FOR_EACH(record, request->outline->records) {
        bool is_target = is_arrival(record) || record->kind == RECORD_HANDLE ||
                         (record->kind == RECORD_MAYBE && !record->number);
        if (!is_target || (request->wants && !request->wants(record, request->user))) continue;
        if (is_arrival(record)) add_for_arrival(request, record, found);
        if (record->kind == RECORD_HANDLE) add_for_handler(request, record, found);
        if (record->kind == RECORD_MAYBE)
            vector_push(*found, (fault){.kind = FAULT_MAYBE, .event = record->event});
    }
}
