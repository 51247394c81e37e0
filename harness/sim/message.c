/* Sending messages, keeping ordered links in order, and losing what cannot arrive. */
#include "sim/message.h"

#include "sim/audit.h"
#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/lifecycle.h"
#include "sim/outage.h"
#include "sim/sent.h"
#include "sim/transport.h"

KEY_SPACE(repeated_messages);

struct hold {
    event_reference held;
    struct hold *next;
};

/* Whether it is the first there. */
static inline bool join_pipeline(ao_world *world, pipeline *pipeline, event *message) {
    bool is_first = pipeline->run_number != world->run.number || !pipeline->first;
    if (is_first) {
        pipeline->run_number = world->run.number;
        pipeline->first = message;
    } else {
        message->due_us = message->natural_us = MAX(message->natural_us, pipeline->last->natural_us);
        pipeline->last->next = message;
    }
    pipeline->last = message;
    return is_first;
}

__attribute__((always_inline)) static inline event *make_message(ao_world *world, route *route) {
    event *message = event_make(world, TASK_MESSAGE, route, world_now(world) + route->latency_us);
    message->occurrence = route_next_occurrence(world, route);
    world->run.deeds |= route->deed;
    return message;
}

/* False if it has yet to be given to queue_add_newest(). */
__attribute__((always_inline)) static inline bool set_off(ao_world *world, event *message) {
    pipeline *pipeline = message->route->pipeline;
    return (pipeline && !join_pipeline(world, pipeline, message)) ||
           queue_try_newest(&world->clock->queue, message->order, message->due_us, message);
}

event *message_post(ao_world *world, route *route, const void *payload, size_t size) {
    event *message = make_message(world, route);
    if (world->links->keep_track) sent_note(world, message, payload, size);
    if (!set_off(world, message))
        queue_add_newest(&world->clock->queue, message->order, message->due_us, message);
    event_copy_payload(world, message, payload, size);
    if (world_is_audited(world)) audit_sending(world);
    return message;
}

static route_slot *cache_slot(const ao_node *from, const char *to, const char *type) {
    uint64_t mixed = ((uintptr_t)to + ((uint64_t)(uintptr_t)type << 20) + ((uint64_t)(uintptr_t)from << 28)) *
                     GOLDEN_RATIO;
    return &from->route_cache[mixed >> from->route_cache_shift];
}

/* A route has two neighbouring slots, so that two busy ones seldom push each other out. */
static void cache_route(route_slot known) {
    route_slot *slots = cache_slot(known.from, known.to, known.type);
    slots[1] = slots[0];
    slots[0] = known;
}

static bool slot_holds(const route_slot *slot, const ao_node *from, const char *to, const char *type) {
    return slot->from == from && slot->to == to && slot->type == type;
}

/* NULL if there is a mistake, or if the send does not count. */
static route *route_slowly(ao_site site, ao_node *from, const char *to, const char *type, const void *payload,
                           size_t size) {
    if (!require_handler_of(from, site, "ao_send") || !payload_is_valid(from->world, site, payload, size))
        return NULL;
    ao_node *receiver = require_node(from->world, site, to);
    route *route = receiver ? route_require(from->world, site, EVENT_MESSAGE, from, receiver, type) : NULL;
    if (route && name_address_is_fixed(to, receiver->name) && name_address_is_fixed(type, route->id.type))
        cache_route((route_slot){from, to, type, route});
    return world_counts(from->world) ? route : NULL;
}

void message_record_send(ao_world *world, ao_site site, const event *message) {
    text payload = {0};
    if (world->tracer->monitor.level >= TRACE_FULL) world->observer.describe(world, message, &payload);
    world_record(world, site,
                 (record){.kind = RECORD_SEND, .event = event_identity(message), .text = payload.bytes});
    text_free(&payload);
}

static inline route *route_from_cache(const ao_node *from, const char *to, const char *type) {
    if (from != acting_node) return NULL;
    const route_slot *slot = cache_slot(from, to, type);
    if (slot_holds(slot, from, to, type)) return slot->route;
    return slot_holds(slot + 1, from, to, type) ? slot[1].route : NULL;
}

__attribute__((noinline)) static void send_in_full(ao_site site, ao_node *node, const char *to,
                                                   const char *type, const void *payload, size_t size) {
    route *route = size <= (payload ? MAX_PAYLOAD_SIZE : 0) ? route_from_cache(node, to, type) : NULL;
    if (!route) route = route_slowly(site, node, to, type, payload, size);
    if (!route) return;
    ao_world *world = node->world;
    const event *message = message_post(world, route, payload, size);
    if (world_traces(world, RECORD_SEND)) message_record_send(world, site, message);
    point_pass_effect(world);
}

__attribute__((noinline)) static void finish_send(ao_world *world, event *message) {
    queue_add_newest(&world->clock->queue, message->order, message->due_us, message);
    point_pass_effect(world);
}

/* The short way is for small payloads in a run that nobody monitors, and makes no call but as its last act.
 * Runs under a sanitizer are monitored, so there memcpy() still checks every payload. */
void ao_send_at(ao_site site, ao_node *node, const char *to, const char *type, const void *payload,
                size_t size) {
    enum { WORD = sizeof(uint64_t) };
    route *route = route_from_cache(node, to, type);
    ao_world *world = route ? node->world : NULL;
    if (!route || world->run.is_monitored || !payload || size < WORD || size > INLINE_PAYLOAD_SIZE ||
        !world->clock->free_events) {
        send_in_full(site, node, to, type, payload, size);
        return;
    }
    event *message = make_message(world, route);
    bool is_queued = set_off(world, message);
    message->message.payload = message->payload;
    message->message.size = size;
    for (size_t at = 0; at < INLINE_PAYLOAD_SIZE && at + WORD < size; at += WORD)
        memcpy(message->payload + at, (const char *)payload + at, WORD);
    memcpy(message->payload + size - WORD, (const char *)payload + size - WORD, WORD);
    if (is_queued)
        point_pass_effect(world);
    else
        finish_send(world, message);
}

event *message_make_copy(ao_world *world, const event *message, int64_t due_us) {
    uint64_t original = event_hash_on_route(message->route->hash, message->occurrence, 1);
    uint32_t *repeats = run_entry(world, table_key(&repeated_messages, original), sizeof *repeats);
    event *copy = event_make(world, TASK_MESSAGE, message->route, due_us);
    event_copy_payload(world, copy, message->message.payload, message->message.size);
    if (world_is_audited(world)) audit_sending(world);
    copy->natural_us = message->natural_us;
    copy->occurrence = message->occurrence;
    copy->copy = ++*repeats + 1;
    copy->cause = message->cause;
    if (world->links->keep_track) copy->sent = message->sent;
    return copy;
}

void message_repeat(ao_world *world, event *message, int64_t due_us) {
    event *copy = message_make_copy(world, message, due_us);
    pipeline *pipeline = message->route->pipeline;
    if (!pipeline) {
        event_schedule(world, copy, due_us);
        return;
    }
    copy->next = message->next;
    message->next = copy;
    if (pipeline->last == message) pipeline->last = copy;
}

void message_release_after(ao_world *world, event *held, event *target) {
    struct hold *hold = arena_take(&world->for_run.arena, sizeof *hold);
    *hold = (struct hold){event_refer(held), target->holds};
    target->holds = hold;
}

void message_release_followers(ao_world *world, event *message) {
    for (const struct hold *hold = message->holds; hold; hold = hold->next) {
        event *held = event_follow(hold->held);
        if (held && held->held && held->due_us > world_now(world))
            event_schedule(world, held, world_now(world));
    }
    if (!message->route->pipeline) return;
    if (world->links->keep_track && message->sent) sent_finish(world, message);
    event *next = message->route->pipeline->first = message->next;
    if (next) event_schedule(world, next, MAX(next->due_us, world_now(world)));
}

static void lose(ao_world *world, event *message, hindrance why) {
    world->faults->drops++;
    if (world_is_audited(world)) audit_loss(world, message);
    world_record_event(world, RECORD_LOST, message, why);
    message_finish(world, message);
}

static void discard(ao_world *world, event *message, hindrance why) {
    if (world_is_audited(world)) audit_discard(world, message);
    world_record_event(world, RECORD_LOST, message, why);
    message_finish(world, message);
}

bool message_is_hindered(ao_world *world, event *message) {
    if (message->chosen) {
        lose(world, message, HINDERED_DROPPED);
        return true;
    }
    outage *outage = outage_between(world, message->route->from, message->route->node);
    if (!outage) return false;
    bool is_taken = outage == message->route->node->outage && transport_takes_while_down(message);
    if (is_taken || outage == &while_stopped) {
        discard(world, message, outage_hindrance(outage));
        return true;
    }
    if (outage->action != ACTION_PAUSE && may_lose(world, message->route))
        lose(world, message, outage_hindrance(outage));
    else
        outage_await(world, outage, message);
    return true;
}

void message_cut_short(ao_world *world, event *message) {
    const fault *crash = &world->faults->fired.items[world->faults->cutting_short];
    bool has_begun = crash->effects || crash->event.kind == EVENT_CHOICE,
         is_reliable = route_is_reliable(message->route);
    if (is_reliable ? !has_begun : is_redelivered(world, message->route)) {
        message_repeat(world, message, world_now(world));
        message->sent = NULL; /* its copy is what finishes it */
    } else if (!is_reliable) {
        world->faults->drops++;
        if (world_is_audited(world)) audit_cut_short(world);
    }
    message_finish(world, message);
    outage_after_handler(world);
}

void message_arrive_with_track(ao_world *world, event *message) {
    message->delayed = message->held = false;
    if (sent_must_wait(world, message) || !message_reaches_handler(world, message)) return;
    sent_learn(message->route->node, sent_past(message));
    message_deliver(world, message);
}
