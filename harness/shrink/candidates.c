/* Every single fault that is worth trying in a run, read from its outline. */
#include "shrink/candidates.h"

enum { MOST_VALUES = 4 };

void candidates_add_values(faults *found, fault fault, uint32_t answers) {
    uint32_t highest = MIN(fault_rows[fault.kind].highest_value, answers ? answers - 1 : UINT32_MAX);
    for (fault.value = MIN(highest, 1); fault.value <= MIN(highest, MOST_VALUES); fault.value++)
        vector_push(*found, fault);
}

static void add_forms(const candidate_request *request, fault fault, uint32_t answers, faults *found) {
    length_kind kind = fault_rows[fault.kind].length;
    if (!kind) candidates_add_values(found, fault, answers);
    FOR_EACH(length, *(kind == LENGTH_OF_DELAY ? request->lags : request->outages)) {
        fault.length_us = *length;
        if (kind) candidates_add_values(found, fault, answers);
    }
}

/* Those with no length come first, as each takes a single run. */
static void add_kinds(const candidate_request *request, point_kind point, fault fault, faults *found) {
    for (int has_length = 0; has_length < 2; has_length++)
        for (fault.kind = 0; fault.kind < fault_kind_count; fault.kind++)
            if (fault_rows[fault.kind].points & AT(point) && fault_has_length(&fault) == has_length)
                add_forms(request, fault, 0, found);
}

static bool is_arrival(const record *record) {
    return (record->kind == RECORD_HANDLE || record->kind == RECORD_LOST) &&
           record->event.kind == EVENT_MESSAGE;
}

static void add_for_arrival(const candidate_request *request, const record *arrival, faults *found) {
    const record *end = request->outline->records.items + request->outline->records.count;
    unsigned left[] = {request->overtakers, request->overtakers}; /* of other events, and of messages */
    for (const record *later = arrival + 1; later < end && (left[0] || left[1]); later++) {
        if (later->kind != RECORD_HANDLE || later->node != arrival->node || !left[is_arrival(later)])
            continue;
        vector_push(*found, (fault){.kind = FAULT_HOLD, .event = arrival->event, .until = later->event});
        left[is_arrival(later)]--;
    }
    add_kinds(request, POINT_ARRIVAL, (fault){.event = arrival->event}, found);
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
    if (is_timer) add_kinds(request, POINT_TIMER, (fault){.event = step->event}, found);
    for (uint32_t done = 0; done <= effects; done++)
        add_kinds(request, done ? POINT_EFFECT : POINT_HANDLER,
                  (fault){.event = step->event, .effects = done}, found);
}

void candidates_list(const candidate_request *request, faults *found) {
    FOR_EACH(record, request->outline->records) {
        bool is_target = is_arrival(record) || record->kind == RECORD_HANDLE ||
                         (record->kind == RECORD_CHOICE && !record->number && record->detail > 1);
        if (!is_target || !request->wants(record, request->user)) continue;
        if (is_arrival(record)) add_for_arrival(request, record, found);
        if (record->kind == RECORD_HANDLE) add_for_handler(request, record, found);
        if (record->kind == RECORD_CHOICE)
            add_forms(request, (fault){.kind = record->event.asks, .event = record->event}, record->detail,
                      found);
    }
}
