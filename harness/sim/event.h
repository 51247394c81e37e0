/* Events: everything that is due at some time. They come from a pool that lasts one run. */
#ifndef SIM_EVENT_H
#define SIM_EVENT_H

#include "sim/route.h"
#include "sim/virtual_clock.h"

#include <stdalign.h>
#include <string.h>

enum { INLINE_PAYLOAD_SIZE = 64, TASK_SHIFT = 60 };

/* At one instant, events happen in this order, and then in the order of their making. A call, such as a start
 * callback, is never queued. */
typedef enum task {
    TASK_CALL,
    TASK_CHANGE, /* a node starts, stops or restarts, as a handler has asked */
    TASK_RECOVER,
    TASK_FAULT,
    TASK_MESSAGE,
    TASK_REDELIVERY,
    TASK_COMMAND,
    TASK_TIMER
} task;

struct event {
    ao_message message;
    route *route;
    uint64_t order; /* its task and sequence number; 0 once it is gone */
    int64_t due_us;
    int64_t natural_us; /* when it would happen with no fault */
    uint32_t occurrence, copy;
    struct {
        uint32_t cause;
        bool seen;    /* the schedule has been asked about it */
        bool delayed; /* and put it off */
        bool chosen;  /* and dropped it, or answered it */
        bool held;
    };
    uint8_t waited;     /* 1 + the hindrance that the trace has told of, or 0 */
    struct hold *holds; /* the messages that wait for this one */
    event *next;
    union {
        event *previous;   /* of a timer */
        struct sent *sent; /* of a message or a redelivery, if the links keep track; see sent.h */
    };
    union {
        struct {
            size_t fired; /* of a held message: its fault's place */
            int64_t held_us;
        };
        struct {
            uint32_t choices, answer; /* of a choice */
        };
        int64_t period_us; /* of a timer */
        const command *command;
        outage *outage;
        const struct change *change;
    };
    uint64_t settled; /* for the audit: its `order` when it was delivered or lost */
    alignas(16) char payload[INLINE_PAYLOAD_SIZE];
};

typedef struct event_reference {
    event *event;
    uint64_t order; /* the event is gone once its own differs */
} event_reference;

static inline task event_task(const event *event) {
    return (task)(event->order >> TASK_SHIFT);
}

static inline event_id event_identity(const event *event) {
    event_id id = event->route->id;
    id.occurrence = event->occurrence;
    id.copy = event->copy;
    return id;
}

static inline event_reference event_refer(event *event) {
    return (event_reference){event, event->order};
}

/* NULL once the event is gone. */
static inline event *event_follow(event_reference reference) {
    return reference.event && reference.event->order == reference.order ? reference.event : NULL;
}

/* False once its event has been cancelled or moved. */
static inline bool entry_is_live(const queue_entry *entry) {
    return entry->event->order == entry->order && entry->event->due_us == entry->at_us;
}

/* Cuts the run off if it holds too much. */
void run_limit_memory(ao_world *world);
event *event_allocate(ao_world *world) __attribute__((returns_nonnull));

/* Its payload and the union are left for the caller to set. `route` is NULL if no handler runs. */
static inline event *event_make(ao_world *world, task task, route *route, int64_t due_us) {
    event *made = world->clock->free_events;
    if (made)
        world->clock->free_events = made->next;
    else
        made = event_allocate(world);
    made->message =
        (ao_message){.type = route ? route->type_text : NULL, .from = route ? route->from_text : NULL};
    made->route = route;
    made->order = (uint64_t)task << TASK_SHIFT | ++world->clock->sequence;
    made->due_us = made->natural_us = due_us;
    made->copy = 1;
    made->cause = world->run.steps;
    made->seen = made->delayed = made->chosen = made->held = false;
    made->waited = 0;
    made->holds = NULL;
    made->next = NULL;
    return made;
}

/* Reports a NULL payload that has a size, or one past the limit. */
bool payload_is_valid(ao_world *world, ao_site site, const void *payload, size_t size);
void *payload_allocate(ao_world *world, size_t size) __attribute__((returns_nonnull));
void payload_release(ao_world *world, const event *event);

static inline void event_copy_payload(ao_world *world, event *event, const void *payload, size_t size) {
    void *copy = size <= INLINE_PAYLOAD_SIZE ? event->payload : payload_allocate(world, size);
    event->message.payload = copy;
    event->message.size = size;
    if (payload) memcpy(copy, payload, size);
}

static inline void event_release(ao_world *world, event *event) {
    if (event->message.size > INLINE_PAYLOAD_SIZE) payload_release(world, event);
    event->order = 0;
    event->next = world->clock->free_events;
    world->clock->free_events = event;
}

/* Any earlier place that it has in the queue lapses. */
static inline void event_schedule(ao_world *world, event *event, int64_t due_us) {
    event->due_us = due_us;
    queue_add(&world->clock->queue, event->order, due_us, event);
}

/* The latest that a fault may make it happen. */
static inline int64_t event_deadline(const ao_world *world, const event *event) {
    return MIN(event->natural_us + event->route->max_delay_us, world->clock->horizon_us);
}

#endif
