/* Sending messages, keeping ordered links in order, and losing what cannot arrive. */
#include "sim/message.h"

#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/outage.h"
#include "sim/tracing.h"

struct hold {
    event_reference held;
    struct hold *next;
};

static void join_pipeline(ao_world *world, pipeline *pipeline, event *message) {
    if (pipeline->run_number != world->run_number)
        *pipeline = (struct pipeline){.run_number = world->run_number};
    if (pipeline->first) {
        message->due_us = message->natural_us = MAX(message->natural_us, pipeline->last->natural_us);
        pipeline->last->next = message;
    } else {
        pipeline->first = message;
        queue_add_newest(&world->queue, (queue_entry){message->order, message->due_us, message});
    }
    pipeline->last = message;
}

static inline event *post(ao_world *world, route *route, const void *payload, size_t size) {
    event *message = event_make(world, TASK_MESSAGE, route, world->run.now_us + route->latency_us);
    message->occurrence = route_next_occurrence(world, route);
    if (route->pipeline)
        join_pipeline(world, route->pipeline, message);
    else
        queue_add_newest(&world->queue, (queue_entry){message->order, message->due_us, message});
    event_copy_payload(world, message, payload, size);
    return message;
}

event *message_post(ao_world *world, route *route, const void *payload, size_t size) {
    return post(world, route, payload, size);
}

static route_slot *cache_slot(const ao_node *from, const char *to, const char *type) {
    uint64_t mixed =
        ((uintptr_t)to + ((uint64_t)(uintptr_t)type << 20) + ((uint64_t)from->index << 40)) * GOLDEN_RATIO;
    return &from->world->route_cache[mixed >> (64 - ROUTE_CACHE_BITS)];
}

/* NULL if there is a mistake, or if the send does not count. */
__attribute__((noinline)) static route *route_slowly(ao_site site, ao_node *from, const char *to,
                                                     const char *type, const void *payload, size_t size) {
    if (!require_handler_of(from, site, "ao_send") || !payload_is_valid(from->world, site, payload, size))
        return NULL;
    ao_node *receiver = require_node(from->world, site, to);
    route *route = receiver ? route_require(from->world, site, EVENT_MESSAGE, from, receiver, type) : NULL;
    if (route && name_address_is_fixed(to, receiver->name) && name_address_is_fixed(type, route->id.type))
        *cache_slot(from, to, type) = (route_slot){from, to, type, route};
    return world_counts(from->world) ? route : NULL;
}

__attribute__((noinline)) static void record_send(ao_world *world, ao_site site, const event *message) {
    text payload = {0};
    if (world->watch.level >= TRACE_FULL) world->observer.describe(world, message, &payload);
    world_record(world, site,
                 (record){.kind = RECORD_SEND, .event = event_identity(message), .text = payload.bytes});
    text_free(&payload);
}

void ao_send_at(ao_site site, ao_node *node, const char *to, const char *type, const void *payload,
                size_t size) {
    route *route = NULL;
    if (node == acting_node && size <= (payload ? MAX_PAYLOAD_SIZE : 0)) {
        const route_slot *slot = cache_slot(node, to, type);
        if (slot->from == node && slot->to == to && slot->type == type) route = slot->route;
    }
    if (!route) route = route_slowly(site, node, to, type, payload, size);
    if (!route) return;
    ao_world *world = node->world;
    const event *message = post(world, route, payload, size);
    if (world_traces(world, RECORD_SEND)) record_send(world, site, message);
    point_pass_effect(world);
}

void message_repeat(ao_world *world, event *message, int64_t due_us) {
    uint64_t original = event_hash_on_route(message->route->hash, message->occurrence, 1);
    uint32_t *repeats = run_entry(world, table_key(KEY_COPIES, original), sizeof *repeats);
    event *copy = event_make(world, TASK_MESSAGE, message->route, due_us);
    event_copy_payload(world, copy, message->message.payload, message->message.size);
    copy->natural_us = message->natural_us;
    copy->occurrence = message->occurrence;
    copy->copy = ++*repeats + 1;
    copy->cause = message->cause;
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
    struct hold *hold = arena_take(&world->run_arena, sizeof *hold);
    *hold = (struct hold){event_refer(held), target->holds};
    target->holds = hold;
}

void message_release_followers(ao_world *world, event *message) {
    for (const struct hold *hold = message->holds; hold; hold = hold->next) {
        event *held = event_follow(hold->held);
        if (held && held->held && held->due_us > world->run.now_us)
            event_schedule(world, held, world->run.now_us);
    }
    if (!message->route->pipeline) return;
    event *next = message->route->pipeline->first = message->next;
    if (next) event_schedule(world, next, MAX(next->due_us, world->run.now_us));
}

static void lose(ao_world *world, event *message, const char *why) {
    world->run.drops++;
    world_record_event(world, RECORD_LOST, message, why);
    message_finish(world, message);
}

bool message_is_hindered(ao_world *world, event *message) {
    if (message->chosen) {
        lose(world, message, "dropped");
        return true;
    }
    outage *outage = outage_between(world, message->route->from, message->route->node);
    if (!outage) return false;
    if (outage->fault.kind != FAULT_PAUSE && may_lose(world, message->route))
        lose(world, message, outage_word(outage));
    else
        outage_await(world, outage, message);
    return true;
}

void message_cut_short(ao_world *world, event *message) {
    /* A link that loses nothing and may repeat is one that redelivers until it is acknowledged. */
    if ((message->route->allow & (AO_LOSE | AO_DUPLICATE)) == AO_DUPLICATE)
        message_repeat(world, message, world->run.now_us);
    message_finish(world, message);
    outage_after_handler(world);
}
