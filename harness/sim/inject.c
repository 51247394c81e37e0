/* Makes faults happen, within the fault contract. */
#include "sim/inject.h"

#include "sim/audit.h"
#include "sim/message.h"
#include "sim/outage.h"
#include "sim/sent.h"
#include "sim/transport.h"

enum { CRASH_FEATURES = 8, MOST_EFFECTS_TOLD_APART = 8 };

static void record_fault(ao_world *world, record_kind kind, size_t place, uint32_t cause) {
    if (!world_traces(world, kind)) return;
    const fault *fault = &world->faults->fired.items[place];
    text_cut(&world->scratch, 0);
    fault_print(&world->scratch, fault, false);
    world_record(world, (ao_site){0},
                 (record){.kind = kind,
                          .number = (uint32_t)place,
                          .detail = fault->kind,
                          .node = fault->event.node,
                          .event = fault->event,
                          .cause = cause,
                          .text = world->scratch.bytes});
}

static inline fault *add_fired(ao_world *world) {
    faults *fired = &world->faults->fired;
    vector_reserve(*fired, fired->count + 1);
    return &fired->items[fired->count++];
}

/* Tells of the fault that was added last, and has its host act. */
static inline void announce(ao_world *world, const fault *fault, ao_node *node, event *event) {
    if (world_is_audited(world)) audit_fault(world, fault);
    if (world_traces(world, RECORD_FAULT))
        record_fault(world, RECORD_FAULT, world->faults->fired.count - 1, event ? event->cause : 0);
    const fault_row *row = &fault_rows[fault->kind];
    if (!row->strike) return;
    ao_message *message = event && row->points == AT(POINT_ARRIVAL) ? &event->message : NULL;
    row->strike(node, &(ao_fault){fault->value, fault->length_us, message,
                                  message ? (void *)message->payload : NULL});
}

bool outage_may_begin(const ao_world *world, fault_kind kind, const ao_node *node) {
    fault_action action = fault_rows[kind].action;
    if (faults_have_ended(world) || !fault_kind_is_allowed(kind, node->config.allow)) return false;
    if (fault_kind_is_of_clock(kind)) return clock_bound(world, kind) > 0;
    if ((action == ACTION_PAUSE || action == ACTION_CUT) && !world->contract->max_outage_us) return false;
    if (action != ACTION_CRASH && action != ACTION_PAUSE) return true;
    return !node->outage && (action == ACTION_PAUSE || world->faults->crashes < world->contract->max_crashes);
}

int64_t outage_length_us(const ao_world *world, int64_t from_us, int64_t wanted_us) {
    return MIN(MIN(wanted_us, world->contract->max_outage_us), world->clock->horizon_us - from_us);
}

static inline int64_t time_left_us(const ao_world *world, const event *event) {
    return event_deadline(world, event) - world_now(world);
}

int64_t inject_longest_us(const ao_world *world, const event *event, fault_kind kind) {
    if (kind == FAULT_MOVE) return event->command->window.latest_us;
    return fault_rows[kind].length == LENGTH_OF_OUTAGE
               ? outage_length_us(world, world_now(world),
                                  fault_rows[kind].longest_us ? fault_rows[kind].longest_us : MAX_TIME_US)
               : MAX(time_left_us(world, event), 0);
}

/* A schedule can say each kind once for an event. */
static bool has_struck(const ao_world *world, const event *event, fault_kind kind) {
    const faults *fired = &world->faults->fired;
    event_id id = event_identity(event);
    for (size_t at = fired->count; at-- && event_equals(&fired->items[at].event, &id);)
        if (fired->items[at].kind == kind) return true;
    return false;
}

/* A message that is used up so is a loss. */
static bool may_cut_short(const ao_world *world) {
    const route *handled = world->run.event->route;
    return handled->id.kind != EVENT_MESSAGE || has_drops_left(world) || is_redelivered(world, handled) ||
           route_is_reliable(handled);
}

__attribute__((always_inline)) static inline bool may_strike(const ao_world *world, const event *event,
                                                             fault_kind kind) {
    const route *route = event->route;
    fault_action action = fault_rows[kind].action;
    if (route->id.kind == EVENT_CHOICE && (route->id.asks != kind || event->choices < 2)) return false;
    if (action == ACTION_CRASH)
        return world_counts(world) && outage_may_begin(world, kind, route->node) && may_cut_short(world);
    if (faults_have_ended(world) || event->delayed || event->chosen ||
        fault_flag_at(kind, route->id.kind) & ~route->allow)
        return false;
    if (action == ACTION_HOLD || action == ACTION_LAG) return time_left_us(world, event) > 0;
    if (action == ACTION_REDELIVER && time_left_us(world, event) <= 0) return false;
    return action == ACTION_DROP ? may_lose(world, route) : !has_struck(world, event, kind);
}

bool inject_may(const ao_world *world, const event *event, fault_kind kind) {
    return may_strike(world, event, kind);
}

static inline void act(ao_world *world, event *event, const fault *fault) {
    size_t place = world->faults->fired.count - 1;
    switch (fault_rows[fault->kind].action) {
    case ACTION_HOLD:
        event->delayed = event->held = true;
        event->fired = place;
        event->held_us = world_now(world);
        event_schedule(world, event, event_deadline(world, event));
        break;
    case ACTION_LAG:
        event->delayed = true;
        event_schedule(world, event, world_now(world) + fault->length_us);
        break;
    case ACTION_DUPLICATE: message_repeat(world, event, world_now(world) + fault->length_us); break;
    case ACTION_REDELIVER:
        sent_redeliver_later(world, event,
                             fault->length_us ? world_now(world) + fault->length_us
                                              : event_deadline(world, event));
        break;
    case ACTION_MOVE: event->due_us = fault->length_us; break;
    case ACTION_DROP:
    case ACTION_ANSWER: event->chosen = true; break;
    case ACTION_CRASH:
        world->faults->cutting_short = place;
        world->run.cut_short = true;
        acting_node = NOBODY;
        break;
    default: break;
    }
}

bool inject(ao_world *world, event *event, fault_kind kind, int64_t length_us, uint32_t value) {
    const fault_row *row = &fault_rows[kind];
    route *route = event->route;
    if (!may_strike(world, event, kind) || (row->action == ACTION_LAG && length_us <= 0) ||
        (row->highest_value && value > highest_value_at(event, kind)))
        return false;
    fault *fired = add_fired(world);
    *fired =
        (fault){0}; /* and then by member: a copy of a whole that was just made in parts stalls the CPU */
    fired->kind = kind;
    fired->event = route->id;
    fired->value = row->highest_value ? value : 0;
    fired->event.occurrence = event->occurrence;
    fired->event.copy = event->copy;
    if (row->length)
        fired->length_us =
            MIN(MAX(length_us, inject_shortest_us(event, kind)), inject_longest_us(world, event, kind));
    bool is_in_handler = row->points & AT(POINT_EFFECT);
    if (is_in_handler) fired->effects = world->run.effects;
    if (route->id.kind == EVENT_CHOICE) event->answer = MAX(fired->value, 1);
    if (world->tracer->monitor.features)
        world_cover(
            world,
            hash_mix(route->hash +
                     (is_in_handler ? CRASH_FEATURES + MIN(fired->effects, MOST_EFFECTS_TOLD_APART) : kind)));
    announce(world, fired, route->node, event);
    act(world, event, fired);
    return true;
}

void inject_hold_until(ao_world *world, event *held, event *target) {
    fault *hold = held->held ? &world->faults->fired.items[held->fired] : NULL;
    if (!hold || hold->until.kind) return;
    if (target->route->id.kind == EVENT_MESSAGE)
        message_release_after(world, held, target);
    else
        event_schedule(world, held, world_now(world));
    hold->until = event_identity(target);
    record_fault(world, RECORD_AMENDED, held->fired, 0);
}

void inject_later(ao_world *world, const fault *fault, size_t *fired) {
    /* It could not fire, but waiting for it would move the clock, which a replay would not do. */
    if (!fired && fault->at_us >= world->clock->horizon_us) return;
    outage *outage = outage_make(world, fault);
    outage->fired = fired;
    /* A clock that is wrong from time 0 is so for the start callbacks too. */
    if (fault_kind_is_of_clock(fault->kind) && !fault->at_us) {
        outage->fault.at_us = world->run.has_booted;
        if (!world->run.has_booted) inject_now(world, outage);
        if (!world->run.has_booted) return;
    }
    event *start = event_make(world, TASK_FAULT, NULL, outage->fault.at_us);
    start->outage = outage;
    event_schedule(world, start, start->due_us);
}

void inject_now(ao_world *world, outage *outage) {
    fault *fault = &outage->fault;
    if (!outage_may_begin(world, fault->kind, outage->node)) return;
    bool is_of_clock = fault_kind_is_of_clock(fault->kind);
    fault->length_us = is_of_clock
                           ? MIN(fault->length_us, local_clock_room(outage->node, fault->kind, fault->value))
                           : outage_length_us(world, world_now(world), fault->length_us);
    if (is_of_clock && !fault->length_us) return;
    *add_fired(world) = *fault;
    if (outage->fired) *outage->fired = world->faults->fired.count;
    announce(world, fault, outage->node, NULL);
    if (is_of_clock) local_clock_strike(outage->node, fault);
    if (fault_kind_is_outage(fault->kind)) outage_begin(world, outage, world->faults->fired.count - 1);
}

void inject_release(ao_world *world, event *held) {
    fault *fault = &world->faults->fired.items[held->fired];
    *fault = (struct fault){
        .kind = FAULT_LAG, .event = fault->event, .length_us = world_now(world) - held->held_us};
    record_fault(world, RECORD_AMENDED, held->fired, 0);
    held->held = false;
    event_schedule(world, held, world_now(world));
}

void inject_recovery(ao_world *world, outage *outage) {
    int64_t early_us = outage->end->natural_us - world_now(world) - outage->has_hindered_at_end;
    world->faults->fired.items[outage->place].length_us -= early_us;
    if (early_us) record_fault(world, RECORD_AMENDED, outage->place, 0);
    event_release(world, outage->end);
    outage_end(world, outage);
}
