/* The faults that a schedule gives a run in advance: tests them against the contract, and fires them. */
#include "sim/given.h"

#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/interpreter.h"
#include "sim/tracing.h"

typedef struct given_fault {
    fault fault;
    size_t fired; /* its place among the faults that did, from 1; or 0 */
    bool met;     /* its event happened */
    bool lacked_answer;
    event_reference held;
    struct given_fault *next, *next_waiting;
} given_fault;

/* All that the schedule says about one event. */
typedef struct aim {
    given_fault *first;   /* in the schedule's order, but with its fate last */
    given_fault *waiting; /* holds that last until this event */
    bool has_come;
    event_reference arrival; /* if it is a message */
} aim;

KEY_SPACE(aims);
KEY_SPACE(spending);

static aim *aim_at(ao_world *world, const event_id *event) {
    return run_entry(world, table_key(&aims, event_hash(event)), sizeof(aim));
}

static void ask_about(ao_world *world, point_kind kind) {
    world->faults->points[kind].has_given = true;
    world->faults->points[kind].ask_at = 0;
}

static bool nodes_exist(ao_world *world, ao_site site, const fault *fault) {
    name_id names[] = {fault->event.from, fault->event.node, fault->until.from, fault->until.node};
    for (size_t at = 0; at < COUNT_OF(names); at++)
        if (names[at] && !require_node(world, site, name_text(names[at]))) return false;
    return require_nodes(world, site, name_text(fault->peers)) &&
           require_nodes(world, site, name_text(fault->companions));
}

/* A command that is no longer listed makes the fault stale. */
static void print_window_lack(text *out, const ao_world *world, const fault *move) {
    uint32_t occurrence = 0;
    FOR_EACH(command, world->run.context->commands) {
        if (command->node != move->event.node || command->type != move->event.type ||
            ++occurrence != move->event.occurrence)
            continue;
        if (!command->has_window || move->length_us < command->window.earliest_us ||
            move->length_us > command->window.latest_us)
            text_add(out,
                     command->has_window ? "a wider window for the command" : "a window for the command");
    }
}

/* Adds what the contract lacks for the fault, if anything. A type that nothing handles makes a fault stale
 * and not wrong: it may have been renamed. */
static void print_lack(text *out, ao_world *world, const fault *fault) {
    const fault_row *row = &fault_rows[fault->kind];
    if (fault->kind == FAULT_MOVE) {
        print_window_lack(out, world, fault);
        return;
    }
    const route *route = row->points & AT(POINT_ARRIVAL) ? route_of_event(world, &fault->event) : NULL;
    if (row->points & AT(POINT_ARRIVAL) && !route) return;
    unsigned allowed = route ? route->allow : world_node(world, fault->event.node)->config.allow,
             missing = fault_flag_at(fault->kind, fault->event.kind) & ~allowed;
    int64_t longest_us = route ? route->max_delay_us : world->contract->max_outage_us;
    if (missing) {
        text flag = {0};
        fault_flag_print(&flag, missing);
        text_add(&flag, missing & link_flags ? " on the link" : " on the node");
        text_add(out, in_models_words(flag.bytes));
        text_free(&flag);
    } else if (fault_kind_is_of_clock(fault->kind)) {
        if (fault->length_us > clock_bound(world, fault->kind))
            text_add(out, fault->kind == FAULT_DRIFT ? "a larger max_drift_percent" : "a larger max_skew_us");
    } else if (fault->length_us > longest_us) {
        text_add(out, route ? "a larger max_delay_us" : "a larger max_outage_us");
    }
}

static void print_overspent(text *out, ao_world *world, fault_action action) {
    if (action != ACTION_DROP && action != ACTION_CRASH) return;
    unsigned *spent = run_entry(world, table_key(&spending, action), sizeof *spent);
    if (++*spent > (action == ACTION_DROP ? world->contract->max_drops : world->contract->max_crashes))
        text_add(out, action == ACTION_DROP ? "a larger max_drops" : "a larger max_crashes");
}

static bool require_within_contract(ao_world *world, ao_site site, const fault *fault) {
    text lack = {0};
    print_lack(&lack, world, fault);
    if (!lack.size) print_overspent(&lack, world, fault_rows[fault->kind].action);
    if (!lack.size) return true;
    bool is_first = !world->run.stopped;
    world_mistake(world, site, "this %s is outside the model's fault contract; it would need %s",
                  fault_rows[fault->kind].keyword, lack.bytes);
    if (is_first) world->verdict->error = ERROR_OUTSIDE_CONTRACT;
    text_free(&lack);
    return false;
}

static bool exclude_each_other(fault_kind a, fault_kind b) {
    return a == b || (fault_kind_is_fate(a) && fault_kind_is_fate(b)) ||
           (fault_rows[a].action == ACTION_CRASH && fault_rows[b].action == ACTION_CRASH);
}

static void aim_given(ao_world *world, ao_site site, given_fault *given) {
    const fault *fault = &given->fault;
    given_fault **link = &aim_at(world, &fault->event)->first;
    for (const given_fault *other = *link; other; other = other->next)
        if (exclude_each_other(other->fault.kind, fault->kind))
            world_mistake(world, site,
                          "an earlier \"%s\" line already aims at this event; keep one of the two",
                          fault_rows[other->fault.kind].keyword);
    while (*link && !fault_kind_is_fate((*link)->fault.kind)) link = &(*link)->next;
    given->next = *link;
    *link = given;
    for (point_kind kind = 0; kind < POINT_KINDS; kind++)
        if (fault_rows[fault->kind].points & AT(kind)) ask_about(world, kind);
    if (!fault->until.kind) return;
    if (fault->until.kind != EVENT_MESSAGE) ask_about(world, POINT_HANDLER);
    aim *target = aim_at(world, &fault->until);
    given->next_waiting = target->waiting;
    target->waiting = given;
}

void given_add(ao_world *world, const fault *fault, const char *file) {
    ao_site site = {file, fault->line};
    if (!nodes_exist(world, site, fault) || !require_within_contract(world, site, fault)) return;
    given_fault *given = arena_zeroed(&world->for_run.arena, sizeof *given);
    given->fault = *fault;
    vector_push(world->faults->given, given);
    if (fault_is_timed(fault))
        inject_later(world, fault, &given->fired);
    else
        aim_given(world, site, given);
}

static bool hold(ao_world *world, given_fault *given, event *message) {
    const aim *awaited = given->fault.until.kind ? aim_at(world, &given->fault.until) : &(aim){0};
    event *target = event_follow(awaited->arrival);
    if ((awaited->has_come && !target) || !inject_hold(world, message)) return false;
    given->held = event_refer(message);
    if (target) inject_hold_until(world, message, target);
    return true;
}

static void strike(ao_world *world, given_fault *given, event *event) {
    const fault *fault = &given->fault;
    given->met = true;
    given->lacked_answer = fault->event.kind == EVENT_CHOICE && MAX(fault->value, 1) >= event->choices;
    if (fault_rows[fault->kind].points & AT(POINT_EFFECT) && fault->effects != world->run.effects) return;
    size_t place = world->faults->fired.count;
    if (fault->kind == FAULT_HOLD ? hold(world, given, event)
                                  : inject(world, event, fault->kind, fault->length_us, fault->value))
        given->fired = place + 1;
}

void given_answer(ao_world *world, point_kind kind, event *event) {
    uint64_t hash = event_hash_on_route(event->route->hash, event->occurrence, event->copy);
    aim *aim = table_get(&world->for_run.table, table_key(&aims, hash));
    if (!aim) return;
    if (kind == (event->route->id.kind == EVENT_MESSAGE ? POINT_ARRIVAL : POINT_HANDLER)) {
        aim->has_come = true;
        if (kind == POINT_ARRIVAL) aim->arrival = event_refer(event);
        for (given_fault *waiting = aim->waiting; waiting; waiting = waiting->next_waiting)
            if (event_follow(waiting->held)) inject_hold_until(world, waiting->held.event, event);
    }
    for (given_fault *given = aim->first; given; given = given->next)
        if (fault_rows[given->fault.kind].points & AT(kind)) strike(world, given, event);
}

static void explain_absent(record *stale, ao_world *world, const event_id *event) {
    const route *route = route_of_event(world, event);
    stale->event = *event;
    stale->subject = route ? route_count(world, route) : 0;
    stale->detail = !route                               ? STALE_NOT_HANDLED
                    : stale->subject < event->occurrence ? STALE_NEVER_CAME
                                                         : STALE_NOT_REACHED;
    if (!route) stale->text = route_nearest_type(world_node(world, event->node), name_text(event->type));
}

static stale_reason why_refused(const ao_world *world, const given_fault *given) {
    const fault *fault = &given->fault;
    if (fault_is_timed(fault))
        return fault->at_us >= world->clock->horizon_us ? STALE_AFTER_HORIZON
               : fault->at_us > world_now(world)        ? STALE_AFTER_STOP
               : fault_kind_is_of_clock(fault->kind)    ? STALE_REFUSED
                                                        : STALE_NODE_WAS_OUT;
    if (fault_rows[fault->kind].points & AT(POINT_EFFECT)) return STALE_FEWER_EFFECTS;
    return fault->until.kind      ? STALE_TARGET_HAD_COME
           : given->lacked_answer ? STALE_NO_SUCH_ANSWER
                                  : STALE_REFUSED;
}

/* False if it did all that it was given to. */
static bool explain_unfinished(record *stale, ao_world *world, const given_fault *given) {
    const fault *asked = &given->fault, *done = &world->faults->fired.items[given->fired - 1];
    if (done->length_us < asked->length_us) {
        stale->subject = (uint64_t)done->length_us;
        stale->detail = fault_kind_is_outage(asked->kind) ? STALE_ENDED_EARLY
                        : asked->kind == FAULT_CLOCK      ? STALE_SMALLER_STEP
                                                          : STALE_SHORTENED;
        return true;
    }
    if (!asked->until.kind || done->until.kind) return false;
    if (aim_at(world, &asked->until)->has_come) {
        stale->detail = STALE_HOLD_RAN_OUT;
        return true;
    }
    /* A failure may rightly stop the run before the target comes. */
    if (world->run.stopped && route_of_event(world, &asked->until)) return false;
    explain_absent(stale, world, &asked->until);
    return true;
}

/* False if the fault is not stale. */
static bool explain_stale(record *stale, ao_world *world, const given_fault *given) {
    if (given->fired) return explain_unfinished(stale, world, given);
    if (given->met || fault_is_timed(&given->fault))
        stale->detail = why_refused(world, given);
    else
        explain_absent(stale, world, &given->fault.event);
    return true;
}

void given_record_stale(ao_world *world) {
    for (size_t at = 0; at < world->faults->given.count; at++) {
        record stale = {.kind = RECORD_STALE, .number = (uint32_t)at};
        if (explain_stale(&stale, world, world->faults->given.items[at]))
            world_record(world, (ao_site){0}, stale);
    }
}
