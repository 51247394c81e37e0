/* The faults that a schedule gives a run in advance: tests them against the contract, and fires them. */
#include "sim/given.h"

#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/tracing.h"

typedef struct given_fault {
    fault fault;
    bool fired, met; /* `met`: its event happened */
    event_reference held;
    struct given_fault *next_waiting;
} given_fault;

/* All that the schedule says about one event. */
typedef struct aim {
    given_fault *duplicate, *fate, *crash; /* `fate` is a drop, lag, hold or maybe */
    given_fault *waiting;                  /* holds that last until this event */
    event_reference arrival;
} aim;

static aim *aim_at(ao_world *world, const event_id *event) {
    return run_entry(world, table_key(KEY_GIVEN, event_hash(event)), sizeof(aim));
}

static void ask_about(ao_world *world, point_kind kind) {
    world->run.points[kind].has_given = true;
    world->run.points[kind].ask_at = 0;
}

static bool nodes_exist(ao_world *world, ao_site site, const fault *fault) {
    name_id names[] = {fault->event.from, fault->event.node, fault->until.from, fault->until.node};
    for (size_t at = 0; at < COUNT_OF(names); at++)
        if (names[at] && !require_node(world, site, name_text(names[at]))) return false;
    return require_nodes(world, site, name_text(fault->peers));
}

/* NULL if nothing handles the type, which makes a fault stale and not wrong: the type may have been renamed.
 */
static route *route_of(ao_world *world, const event_id *id) {
    return route_find(world, id->kind, world_node(world, id->from), world_node(world, id->node), id->type);
}

/* What the contract lacks for the fault, or NULL. */
static const char *missing_permission(ao_world *world, const fault *fault) {
    unsigned node_allows = world_node(world, fault->event.node)->config.allow;
    if (fault->kind >= FAULT_CRASH) {
        if (fault->kind == FAULT_CRASH && !(node_allows & AO_CRASH)) return "AO_CRASH on the node";
        if (fault->kind == FAULT_PAUSE && !(node_allows & AO_PAUSE)) return "AO_PAUSE on the node";
        int64_t longest_us = world->contract.max_outage_us;
        return longest_us && fault->length_us > longest_us ? "a larger max_outage_us" : NULL;
    }
    const route *route = route_of(world, &fault->event);
    if (!route) return NULL;
    if (fault->kind == FAULT_DROP && !(route->allow & AO_LOSE)) return "AO_LOSE on the link";
    if (fault->kind == FAULT_DUPLICATE && !(route->allow & AO_DUPLICATE)) return "AO_DUPLICATE on the link";
    if (fault->event.kind == EVENT_TIMER && !(node_allows & AO_LATE_TIMERS))
        return "AO_LATE_TIMERS on the node";
    return route->max_delay_us && fault->length_us > route->max_delay_us ? "a larger max_delay_us" : NULL;
}

static const char *overspent_budget(ao_world *world, const fault *fault) {
    unsigned budget = fault->kind == FAULT_DROP ? world->contract.max_drops : world->contract.max_crashes;
    if (!budget || (fault->kind != FAULT_DROP && fault->kind != FAULT_CRASH)) return NULL;
    unsigned *given = run_entry(world, table_key(KEY_TALLY, fault->kind), sizeof *given);
    return ++*given <= budget          ? NULL
           : fault->kind == FAULT_DROP ? "a larger max_drops"
                                       : "a larger max_crashes";
}

static void aim_given(ao_world *world, ao_site site, given_fault *given) {
    const fault *fault = &given->fault;
    aim *aim = aim_at(world, &fault->event);
    given_fault **slot = fault->kind == FAULT_CRASH       ? &aim->crash
                         : fault->kind == FAULT_DUPLICATE ? &aim->duplicate
                                                          : &aim->fate;
    if (*slot) {
        world_mistake(world, site, "an earlier \"%s\" line already aims at this event; keep one of the two",
                      fault_kind_names[(*slot)->fault.kind]);
        return;
    }
    *slot = given;
    if (fault->kind == FAULT_CRASH) {
        ask_about(world, POINT_HANDLER);
        ask_about(world, POINT_EFFECT);
    } else {
        ask_about(world, fault->kind == FAULT_MAYBE         ? POINT_MAYBE
                         : fault->event.kind == EVENT_TIMER ? POINT_TIMER
                                                            : POINT_ARRIVAL);
    }
    if (!fault->until.kind) return;
    struct aim *target = aim_at(world, &fault->until);
    given->next_waiting = target->waiting;
    target->waiting = given;
}

void given_add(ao_world *world, const fault *fault, const char *file) {
    ao_site site = {file, fault->line};
    if (!nodes_exist(world, site, fault)) return;
    const char *missing = missing_permission(world, fault);
    if (!missing) missing = overspent_budget(world, fault);
    if (missing) {
        world_mistake(world, site, "this %s is outside the model's fault contract; it would need %s",
                      fault_kind_names[fault->kind], missing);
        return;
    }
    given_fault *given = arena_zeroed(&world->run_arena, sizeof *given);
    given->fault = *fault;
    vector_push(world->given, given);
    if (fault_is_timed(fault))
        inject_later(world, fault, &given->fired);
    else
        aim_given(world, site, given);
}

static bool hold(ao_world *world, given_fault *given, event *message) {
    event_reference arrival =
        given->fault.until.kind ? aim_at(world, &given->fault.until)->arrival : (event_reference){0};
    event *target = event_follow(arrival);
    if ((arrival.event && !target) || !inject_hold(world, message)) return false;
    given->held = event_refer(message);
    if (target) inject_hold_until(world, message, target);
    return true;
}

static void answer_fate(ao_world *world, given_fault *given, event *event) {
    given->met = true;
    switch (given->fault.kind) {
    case FAULT_DROP: given->fired = inject_drop(world, event); break;
    case FAULT_LAG: given->fired = inject_lag(world, event, given->fault.length_us); break;
    case FAULT_HOLD: given->fired = hold(world, given, event); break;
    default: given->fired = inject_maybe(world, event); break;
    }
}

void given_answer(ao_world *world, point_kind kind, event *event) {
    uint64_t hash = event_hash_on_route(event->route->hash, event->occurrence, event->copy);
    aim *aim = table_get(&world->run_table, table_key(KEY_GIVEN, hash));
    if (!aim) return;
    if (kind == POINT_HANDLER || kind == POINT_EFFECT) {
        if (aim->crash) aim->crash->met = true;
        if (aim->crash && aim->crash->fault.effects == world->run.effects)
            aim->crash->fired = inject_crash(world, event, aim->crash->fault.length_us);
        return;
    }
    aim->arrival = event_refer(event);
    for (given_fault *waiting = aim->waiting; waiting; waiting = waiting->next_waiting)
        if (event_follow(waiting->held)) inject_hold_until(world, waiting->held.event, event);
    if (aim->duplicate) {
        aim->duplicate->met = true;
        aim->duplicate->fired = inject_duplicate(world, event, aim->duplicate->fault.length_us);
    }
    if (aim->fate) answer_fate(world, aim->fate, event);
}

static void explain_absent(text *out, ao_world *world, const event_id *event) {
    const route *route = route_of(world, event);
    if (!route) {
        route_explain_missing(out, world_node(world, event->node), name_text(event->type));
        return;
    }
    uint32_t count = route_count(world, route);
    event_print(out, event);
    if (count < event->occurrence)
        text_format(out, " never came: the run had %u of these", count);
    else
        text_add(out, " did not get that far");
}

/* Adds nothing if the fault is not stale. */
static void explain_stale(text *out, ao_world *world, const given_fault *given) {
    const fault *fault = &given->fault;
    const aim *target = fault->until.kind ? aim_at(world, &fault->until) : NULL;
    if (given->fired) {
        /* A failure may rightly stop the run before the target comes. */
        if (target && !target->arrival.event && (!world->run.stopped || !route_of(world, &fault->until)))
            explain_absent(out, world, &fault->until);
    } else if (fault_is_timed(fault)) {
        text_add(out, fault->at_us >= world->run.horizon_us ? "faults have ended by then"
                      : fault->at_us > world->run.now_us
                          ? "the run had stopped by then"
                          : "the node was already down or paused, or the budget was spent");
    } else if (!given->met) {
        explain_absent(out, world, &fault->event);
    } else {
        text_add(out, fault->kind == FAULT_CRASH
                          ? "the handler had fewer effects, faults had ended, or the budget was spent"
                      : target ? "what it waits for had already come, or faults had ended"
                               : "faults had ended by then, or the budget was spent");
    }
}

size_t given_record_stale(ao_world *world) {
    size_t stale = 0;
    text why = {0};
    for (size_t at = 0; at < world->given.count; at++) {
        text_cut(&why, 0);
        explain_stale(&why, world, world->given.items[at]);
        if (!why.size) continue;
        stale++;
        world_record(world, (ao_site){0},
                     (record){.kind = RECORD_STALE, .number = (uint32_t)at, .text = why.bytes});
    }
    text_free(&why);
    return stale;
}
