/* Messages under way. */
#ifndef SIM_MESSAGE_H
#define SIM_MESSAGE_H

#include "sim/dispatch.h"
#include "sim/link.h"

/* Sends from outside any handler, with no effect counted. */
event *message_post(ao_world *world, route *route, const void *payload, size_t size);
void message_record_send(ao_world *world, ao_site site, const event *message);

/* The message's next copy, which is in no queue or pipeline yet. */
event *message_make_copy(ao_world *world, const event *message, int64_t due_us);
/* Queues the next copy of a message that is arriving. On an ordered link it goes right behind. */
void message_repeat(ao_world *world, event *message, int64_t due_us);
void message_release_after(ao_world *world, event *held, event *target);

/* Deals with a message that a fault or an outage keeps from its handler. False if nothing does. */
bool message_is_hindered(ao_world *world, event *message);
void message_cut_short(ao_world *world, event *message);
void message_release_followers(ao_world *world, event *message);

/* It has been delivered or lost. */
static inline void message_finish(ao_world *world, event *message) {
    if (message->holds || message->route->pipeline) message_release_followers(world, message);
    event_release(world, message);
}

static inline bool message_reaches_handler(ao_world *world, event *message) {
    if (!message->seen) {
        message->seen = true;
        point_pass(world, POINT_ARRIVAL, message);
        if (message->delayed) return false;
    }
    bool doubtful = message->chosen || message->route->node->outage || world->faults->cuts.count;
    return !doubtful || !message_is_hindered(world, message);
}

static inline void message_deliver(ao_world *world, event *message) {
    world->run.deliveries++;
    if (dispatch(world, message))
        message_cut_short(world, message);
    else
        message_finish(world, message);
}

static inline void message_arrive(ao_world *world, event *message) {
    message->delayed = message->held = false;
    if (message_reaches_handler(world, message)) message_deliver(world, message);
}

/* The same where the links keep track of what is sent. */
void message_arrive_with_track(ao_world *world, event *message);

#endif
