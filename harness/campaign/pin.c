/* Matches a failing run against one pinned bug.
 *
 * The shrinker cannot tell whose failure a run is: it trades faults for any others that fail alike, and so
 * turns a second bug into the pinned one. Here faults are only deleted, or replaced by their own effects. */
#include "campaign/pin.h"

#include "base/file.h"

/* Of the messages that one fault holds up on a pin's routes, this many are followed. */
enum { MAX_EFFECTS = 16 };

static uint64_t route_role(const rerun *rerun, const event_id *event) {
    return hash_pair(hash_pair(rerun_node_role(rerun, event->from), rerun_node_role(rerun, event->node)),
                     name_hash(event->type) + event->kind);
}

uint64_t failure_place(const rerun *rerun) {
    const verdict *verdict = &rerun->last.verdict;
    uint64_t place = hash_text(verdict->property, hash_pair(verdict->kind, verdict->variant));
    /* A hang is caught at whichever line of its loop. */
    if (verdict->kind != FAILURE_HANG)
        place = hash_text(file_name(verdict->file), hash_pair(place, (uint64_t)verdict->line));
    FOR_EACH(record, rerun->last.trace.records)
        if (record->kind == RECORD_HANDLE && record->step == verdict->step && !verdict->has_digest)
            return hash_pair(place,
                             hash_pair(rerun_node_role(rerun, record->node), name_hash(record->event.type)));
    return place;
}

static bool fails_at(rerun *rerun, const faults *faults, uint64_t place) {
    return rerun_with(rerun, faults) == VERDICT_FAIL && failure_place(rerun) == place;
}

static void copy_without(faults *to, const faults *from, size_t start, size_t end) {
    to->count = 0;
    for (size_t at = 0; at < from->count; at++)
        if (at < start || at >= end) vector_push(*to, from->items[at]);
}

static bool delete_stretches(rerun *rerun, faults *kept, size_t size, uint64_t place) {
    size_t before = kept->count;
    faults fewer = {0};
    for (size_t end = kept->count; end;) {
        size_t start = end - MIN(end, size);
        copy_without(&fewer, kept, start, end);
        if (fails_at(rerun, &fewer, place)) vector_copy(*kept, rerun->last.schedule.faults);
        end = MIN(start, kept->count);
    }
    vector_free(fewer);
    return kept->count < before;
}

void failure_reduce(rerun *rerun) {
    uint64_t place = failure_place(rerun);
    faults kept = {0};
    vector_copy(kept, rerun->last.schedule.faults);
    for (size_t size = kept.count / 2; size > 1; size = MIN(size, kept.count) / 2)
        delete_stretches(rerun, &kept, size, place);
    while (delete_stretches(rerun, &kept, 1, place)) continue;
    rerun_with(rerun, &kept);
    vector_free(kept);
}

static target target_of(const rerun *rerun, const fault *fault) {
    return (target){fault->kind == FAULT_HOLD ? FAULT_LAG : fault->kind,
                    fault->kind == FAULT_CRASH ? rerun_process_role(rerun, fault->event.node)
                                               : route_role(rerun, &fault->event)};
}

bool target_is_hit(const rerun *rerun, const target *target, const fault *fault) {
    struct target own = target_of(rerun, fault);
    return own.kind == target->kind && own.route == target->route;
}

static bool is_pins(const pin *pin, const rerun *rerun, const fault *fault) {
    FOR_EACH(target, pin->targets)
        if (target_is_hit(rerun, target, fault)) return true;
    return false;
}

pin pin_create(rerun *rerun, entry *entry) {
    pin pin = {.entry = entry, .world = rerun->world, .place = failure_place(rerun)};
    failure_reduce(rerun);
    schedule_copy(&pin.schedule, &rerun->last.schedule);
    FOR_EACH(fault, pin.schedule.faults)
        if (!is_pins(&pin, rerun, fault)) vector_push(pin.targets, target_of(rerun, fault));
    return pin;
}

void pin_free(pin *pin) {
    schedule_free(&pin->schedule);
    vector_free(pin->targets);
}

static bool hits_every_target(const pin *pin, const rerun *rerun, const faults *faults) {
    FOR_EACH(target, pin->targets) {
        size_t at = 0;
        while (at < faults->count && !target_is_hit(rerun, target, &faults->items[at])) at++;
        if (at == faults->count) return false;
    }
    return true;
}

/* Whether faults that are not the pin's may be what leads a run to it. Those of messages only bring about an
 * order. A crash or a choice tests other code, so a pin has to have one of these itself. */
static bool may_lead_to(const pin *pin, const fault *fault) {
    unsigned of_messages = fault_class(FAULT_LAG);
    FOR_EACH(target, pin->targets)
        if (fault_class(fault->kind) == of_messages || fault_class(target->kind) != of_messages) return true;
    return false;
}

bool pin_explains(const pin *pin, rerun *rerun, const faults *fired) {
    if (!hits_every_target(pin, rerun, fired)) return false;
    faults kept = {0};
    FOR_EACH(fault, *fired)
        if (may_lead_to(pin, fault)) vector_push(kept, *fault);
    bool explains =
        kept.count == fired->count ||
        (fails_at(rerun, &kept, pin->place) && hits_every_target(pin, rerun, &rerun->last.schedule.faults));
    vector_free(kept);
    return explains;
}

static bool has_fate(const faults *faults, const event_id *event) {
    FOR_EACH(fault, *faults)
        if (fault_kind_is_fate(fault->kind) && event_equals(&fault->event, event)) return true;
    return false;
}

/* When the run handled the event, or -1. */
static int64_t handled_us(const result *run, const event_id *event) {
    FOR_EACH(record, run->trace.records)
        if (record->kind == RECORD_HANDLE && event_equals(&record->event, event)) return record->at_us;
    return -1;
}

/* The first event on a route of the pin's that the last run handled sooner than the failing one, and the
 * fault that makes up the difference. What the failing run never handled was late by at least the time to its
 * end. */
static bool find_effect(const pin *pin, const rerun *rerun, const result *failing, const faults *given,
                        fault *effect) {
    FOR_EACH(record, rerun->last.trace.records) {
        if (record->kind != RECORD_HANDLE || record->at_us > failing->verdict.at_us) continue;
        fault lag = {.kind = FAULT_LAG, .event = record->event},
              drop = {.kind = FAULT_DROP, .event = record->event};
        bool may_lag = is_pins(pin, rerun, &lag), may_drop = is_pins(pin, rerun, &drop);
        if ((!may_lag && !may_drop) || has_fate(given, &record->event)) continue;
        int64_t then_us = handled_us(failing, &record->event);
        lag.length_us = (then_us < 0 ? failing->verdict.at_us + 1 : then_us) - record->at_us;
        *effect = then_us < 0 && may_drop ? drop : lag;
        if (effect->kind == FAULT_DROP || (may_lag && lag.length_us > 0)) return true;
    }
    return false;
}

/* Adds to `given`, which lacks one fault of the failing run, until it fails again. */
static bool add_effects(const pin *pin, rerun *rerun, const result *failing, faults *given) {
    fault effect;
    for (int added = 0; !fails_at(rerun, given, pin->place); added++) {
        fault *newest = added ? &given->items[given->count - 1] : NULL;
        /* A hold is the longest lag that the contract allows. */
        if (newest && newest->kind == FAULT_LAG && rerun->last.verdict.status == VERDICT_ERROR)
            *newest = (fault){.kind = FAULT_HOLD, .event = newest->event};
        else if (added < MAX_EFFECTS && find_effect(pin, rerun, failing, given, &effect))
            vector_push(*given, effect);
        else
            return false;
    }
    return true;
}

static size_t place_among(const faults *faults, const fault *wanted) {
    size_t at = 0;
    while (at < faults->count && fault_hash(&faults->items[at]) != fault_hash(wanted)) at++;
    return at;
}

bool pin_explains_effects(const pin *pin, rerun *rerun, const faults *reduced, faults *replaced) {
    faults kept = {0}, given = {0};
    result failing = {0};
    vector_copy(kept, *reduced);
    bool explains = pin_explains(pin, rerun, &kept);
    FOR_EACH(fault, *reduced) {
        size_t place = place_among(&kept, fault);
        if (explains || place == kept.count || is_pins(pin, rerun, fault) ||
            !fails_at(rerun, &kept, pin->place))
            continue;
        failing.verdict = rerun->last.verdict;
        trace_free(&failing.trace);
        failing.trace = rerun->last.trace;
        rerun->last.trace = (trace){0};
        copy_without(&given, &kept, place, place + 1);
        if (!add_effects(pin, rerun, &failing, &given)) continue;
        vector_copy(kept, rerun->last.schedule.faults);
        vector_push(*replaced, *fault);
        explains = pin_explains(pin, rerun, &kept);
    }
    result_free(&failing);
    vector_free(kept);
    vector_free(given);
    return explains;
}
