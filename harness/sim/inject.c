/* Makes faults happen, within the fault contract. */
#include "sim/inject.h"

#include "sim/message.h"
#include "sim/outage.h"
#include "sim/tracing.h"

static void record_fault(ao_world *world, record_kind kind, size_t place, uint32_t cause) {
    const fault *fault = &world->fired.items[place];
    text_cut(&world->scratch, 0);
    fault_print(&world->scratch, fault, false);
    world_record(world, (ao_site){0},
                 (record){.kind = kind,
                          .number = (uint32_t)place,
                          .node = fault->event.node,
                          .event = fault->event,
                          .cause = cause,
                          .text = world->scratch.bytes});
}

static fault *next_fired(ao_world *world) {
    vector_reserve(world->fired, world->fired.count + 1);
    return &world->fired.items[world->fired.count];
}

/* Counts the fault that next_fired() has room for. */
static bool fire_next(ao_world *world, fault_kind kind, uint32_t cause) {
    world->fired.count++;
    world->run.fired_by_kind[kind]++;
    if (world_traces(world, RECORD_FAULT)) record_fault(world, RECORD_FAULT, world->fired.count - 1, cause);
    return true;
}

static void fire(ao_world *world, const fault *fault, uint32_t cause) {
    *next_fired(world) = *fault;
    fire_next(world, fault->kind, cause);
}

static bool fire_at_event(ao_world *world, fault_kind kind, const event *event, int64_t length_us) {
    world_cover(world, hash_mix(event->route->hash + kind));
    fault *fired = next_fired(world);
    *fired = (fault){.kind = kind, .length_us = length_us};
    fired->event = event->route->id;
    fired->event.occurrence = event->occurrence;
    fired->event.copy = event->copy;
    return fire_next(world, kind, event->cause);
}

static bool is_open(const ao_world *world, const event *event) {
    return world->run.now_us < world->run.horizon_us && !event->delayed && !event->chosen;
}

static int64_t time_left_us(const ao_world *world, const event *event) {
    return event_deadline(world, event) - world->run.now_us;
}

bool inject_duplicate(ao_world *world, event *message, int64_t after_us) {
    if (!is_open(world, message) || !(message->route->allow & AO_DUPLICATE)) return false;
    const fault *last = world->fired.count ? &world->fired.items[world->fired.count - 1] : NULL;
    event_id id = event_identity(message);
    if (last && last->kind == FAULT_DUPLICATE && !memcmp(&last->event, &id, sizeof id)) return false;
    after_us = MAX(0, MIN(after_us, time_left_us(world, message)));
    message_repeat(world, message, world->run.now_us + after_us);
    return fire_at_event(world, FAULT_DUPLICATE, message, after_us);
}

bool inject_drop(ao_world *world, event *message) {
    if (!is_open(world, message) || !may_lose(world, message->route)) return false;
    message->chosen = true;
    return fire_at_event(world, FAULT_DROP, message, 0);
}

bool inject_lag(ao_world *world, event *event, int64_t by_us) {
    by_us = MIN(by_us, time_left_us(world, event));
    if (!is_open(world, event) || by_us <= 0) return false;
    if (event_task(event) == TASK_TIMER && !(event->route->allow & AO_LATE_TIMERS)) return false;
    event->delayed = true;
    event_schedule(world, event, world->run.now_us + by_us);
    return fire_at_event(world, FAULT_LAG, event, by_us);
}

bool inject_hold(ao_world *world, event *message) {
    if (!is_open(world, message) || time_left_us(world, message) <= 0) return false;
    message->delayed = message->held = true;
    message->fired = world->fired.count;
    message->held_us = world->run.now_us;
    event_schedule(world, message, event_deadline(world, message));
    return fire_at_event(world, FAULT_HOLD, message, 0);
}

void inject_hold_until(ao_world *world, event *held, event *target) {
    if (!held->held || world->fired.items[held->fired].until.kind) return;
    message_release_after(world, held, target);
    world->fired.items[held->fired].until = event_identity(target);
    if (world_traces(world, RECORD_AMENDED)) record_fault(world, RECORD_AMENDED, held->fired, 0);
}

bool inject_maybe(ao_world *world, event *question) {
    if (!is_open(world, question)) return false;
    question->chosen = true;
    return fire_at_event(world, FAULT_MAYBE, question, 0);
}

bool outage_may_begin(const ao_world *world, fault_kind kind, const ao_node *node) {
    if (world->run.now_us >= world->run.horizon_us) return false;
    if (kind == FAULT_CUT) return true;
    if (node->outage) return false;
    if (kind == FAULT_PAUSE) return node->config.allow & AO_PAUSE;
    return node->config.allow & AO_CRASH &&
           (!world->contract.max_crashes || world->run.crashes < world->contract.max_crashes);
}

int64_t outage_length_us(const ao_world *world, int64_t from_us, int64_t wanted_us) {
    if (world->contract.max_outage_us) wanted_us = MIN(wanted_us, world->contract.max_outage_us);
    return MIN(wanted_us, world->run.horizon_us - from_us);
}

bool inject_crash(ao_world *world, event *handled, int64_t for_us) {
    if (!world_counts(world) || !outage_may_begin(world, FAULT_CRASH, handled->route->node)) return false;
    world->run.crash = (fault){.kind = FAULT_CRASH,
                               .event = event_identity(handled),
                               .effects = world->run.effects,
                               .length_us = outage_length_us(world, world->run.now_us, for_us)};
    world_cover(world, hash_mix(handled->route->hash + FAULT_KINDS + MIN(world->run.effects, 8)));
    fire(world, &world->run.crash, handled->cause);
    world->run.cut_short = true;
    acting_node = NOBODY;
    return true;
}

void inject_later(ao_world *world, const fault *fault, bool *fired) {
    event *start = event_make(world, TASK_FAULT, NULL, fault->at_us);
    start->outage = outage_make(world, fault);
    start->outage->fired = fired;
    event_schedule(world, start, fault->at_us);
}

void inject_now(ao_world *world, outage *outage) {
    if (!outage_may_begin(world, outage->fault.kind, outage->node)) return;
    outage->fault.length_us = outage_length_us(world, world->run.now_us, outage->fault.length_us);
    if (outage->fired) *outage->fired = true;
    fire(world, &outage->fault, 0);
    outage_begin(world, outage);
}

void inject_release(ao_world *world, event *held) {
    fault *fault = &world->fired.items[held->fired];
    *fault = (struct fault){
        .kind = FAULT_LAG, .event = fault->event, .length_us = world->run.now_us - held->held_us};
    if (world_traces(world, RECORD_AMENDED)) record_fault(world, RECORD_AMENDED, held->fired, 0);
    held->held = false;
    event_schedule(world, held, world->run.now_us);
}

void inject_recovery(ao_world *world, outage *outage) {
    world->fired.items[outage->place].length_us =
        world->run.now_us - outage->end->natural_us + outage->fault.length_us;
    if (world_traces(world, RECORD_AMENDED)) record_fault(world, RECORD_AMENDED, outage->place, 0);
    event_release(world, outage->end);
    outage_end(world, outage);
}
