/* Decides whose failure a run is. It is a pin's if it fails at the pin's place by the pin's faults, and if,
 * with any one sort of those taken out, it passes or is a pin's again. That costs a few runs, so it is done
 * for every failing run, and it also shows a bug that the pinned one had kept the run from reaching. */
#include "campaign/pins.h"

#include "campaign/findings.h"

/* For one failing run. */
enum { MAX_RERUNS = 5000 };

void pins_add(pins *pins, entry *entry, const schedule *failing) {
    if (rerun_begin(&pins->rerun, failing, (request){0}, entry->cause.kind == FAILURE_CRASH) == VERDICT_FAIL)
        vector_push(pins->all, pin_create(&pins->rerun, entry));
}

/* Another scenario, or other options, can give the same nodes other logic. If all of the pin's schedule fires
 * there and passes, then what fails there is another bug. */
static bool may_be_in_world(pins *pins, const pin *pin) {
    static bool may = true, may_not = false;
    const rerun *rerun = &pins->rerun;
    if (pin->world == rerun->world) return true;
    void **known = table_place(&pins->tried_in, hash_pair(rerun->world, (uint64_t)(pin - pins->all.items)));
    if (*known) return *(bool *)*known;
    schedule moved = {0};
    finding tried = {0};
    schedule_copy(&moved, &pin->schedule);
    moved.context.scenario = rerun->context.scenario;
    moved.context.settings.count = 0;
    FOR_EACH(setting, rerun->context.settings)
        context_set(&moved.context, name_text(setting->key), setting->value);
    finding_examine(&tried, rerun->program, &moved, (request){0}, true);
    *known =
        tried.result.verdict.status == VERDICT_PASS && !result_stale_count(&tried.result) ? &may_not : &may;
    finding_free(&tried);
    schedule_free(&moved);
    return *(bool *)*known;
}

static bool is_candidate(pins *pins, const pin *pin, uint64_t place) {
    return pin->place == place && may_be_in_world(pins, pin);
}

/* If there is none, the failure stays in `rerun.last`, perhaps with fewer faults. */
static const pin *find_pin(pins *pins, const faults *fired, faults *replaced) {
    rerun *rerun = &pins->rerun;
    uint64_t place = failure_place(rerun), runs = rerun->runs;
    bool has_candidate = false;
    FOR_EACH(pin, pins->all) {
        if (!is_candidate(pins, pin, place)) continue;
        if (pin_explains(pin, rerun, fired)) return pin;
        has_candidate = true;
    }
    if (!has_candidate || (rerun->runs != runs && rerun_with(rerun, fired) != VERDICT_FAIL)) return NULL;
    const pin *found = NULL;
    faults reduced = {0};
    failure_reduce(rerun);
    vector_copy(reduced, rerun->last.schedule.faults);
    FOR_EACH(pin, pins->all) {
        if (found || !is_candidate(pins, pin, place)) continue;
        replaced->count = 0;
        if (pin_explains_effects(pin, rerun, &reduced, replaced)) found = pin;
    }
    if (!found) rerun_with(rerun, &reduced);
    vector_free(reduced);
    return found;
}

static bool is_among(const faults *faults, const fault *fault) {
    FOR_EACH(other, *faults)
        if (other->kind == fault->kind && other->at_us == fault->at_us &&
            event_equals(&other->event, &fault->event))
            return true;
    return false;
}

static attribution attribute_last(pins *pins, entry **pinned);

static attribution attribute_rest(pins *pins, const faults *fired, const target *target,
                                  const faults *replaced) {
    rerun *rerun = &pins->rerun;
    faults rest = {0};
    FOR_EACH(fault, *fired)
        if (!target_is_hit(rerun, target, fault) && !is_among(replaced, fault)) vector_push(rest, *fault);
    bool may_go_on = rest.count < fired->count && rerun->runs < MAX_RERUNS;
    verdict_status status = may_go_on ? rerun_with(rerun, &rest) : VERDICT_INCONCLUSIVE;
    vector_free(rest);
    if (status == VERDICT_FAIL) return attribute_last(pins, &(entry *){NULL});
    return status == VERDICT_PASS ? BY_PIN : status == VERDICT_ERROR ? BY_OTHER_BUG : UNDECIDED;
}

static attribution attribute_last(pins *pins, entry **pinned) {
    faults fired = {0}, replaced = {0};
    vector_copy(fired, pins->rerun.last.schedule.faults);
    const pin *pin = find_pin(pins, &fired, &replaced);
    attribution whose = pin ? BY_PIN : BY_OTHER_BUG;
    for (size_t at = 0; pin && whose == BY_PIN && at < pin->targets.count; at++)
        whose = attribute_rest(pins, &fired, &pin->targets.items[at], &replaced);
    if (whose == BY_PIN) *pinned = pin->entry;
    vector_free(fired);
    vector_free(replaced);
    return whose;
}

attribution pins_attribute(pins *pins, const schedule *base, request request, bool has_died, entry **pinned) {
    if (rerun_begin(&pins->rerun, base, request, has_died) != VERDICT_FAIL) return NOT_FAILING;
    attribution whose = attribute_last(pins, pinned);
    return whose == BY_OTHER_BUG && pins->rerun.last.verdict.status < VERDICT_FAIL ? NOT_FAILING : whose;
}

entry *pins_find(pins *pins, const schedule *failing) {
    entry *pinned = NULL;
    if (pins->all.count) pins_attribute(pins, failing, (request){0}, false, &pinned);
    return pinned;
}

void pins_free(pins *pins) {
    FOR_EACH(pin, pins->all) pin_free(pin);
    vector_free(pins->all);
    rerun_free(&pins->rerun);
    table_free(&pins->tried_in);
}
