/* What has been sent, for the links that must remember it. */
#include "sim/sent.h"

#include "sim/link.h"
#include "sim/message.h"

typedef struct waiter {
    event_reference message;
    struct waiter *next;
} waiter;

typedef struct sent {
    route *route;
    uint32_t occurrence, cause;
    uint32_t timed_by; /* see sent_timing_step() */
    uint32_t position; /* in its pipeline, from 1 */
    bool is_finished;
    int64_t natural_us;
    const void *payload; /* if it may be redelivered */
    size_t size;
    struct sent *next; /* in its pipeline */
    const struct sent_list *past;
    waiter *waiters;
} sent;

/* Lists share their tails, so none is changed once it has been made. */
typedef struct sent_list {
    sent *sent;
    const struct sent_list *next;
} sent_list;

static sent_list *prepend(ao_world *world, sent *sent, const sent_list *rest) {
    sent_list *list = arena_take(&world->for_run.arena, sizeof *list);
    *list = (sent_list){sent, rest};
    return list;
}

/* A pipeline keeps its order, so its latest message stands for all of them. */
static const sent_list *add_pending(ao_world *world, const sent_list *merged, const sent_list *more) {
    for (; more; more = more->next) {
        pipeline *pipeline = more->sent->route->pipeline;
        if (more->sent->is_finished) continue;
        if (pipeline->merge != world->links->merges)
            merged = pipeline->merged = prepend(world, more->sent, merged);
        else if (more->sent->position > pipeline->merged->sent->position)
            pipeline->merged->sent = more->sent;
        pipeline->merge = world->links->merges;
    }
    return merged;
}

void sent_learn(ao_node *node, const sent_list *known) {
    ao_world *world = node->world;
    if (!known && !node->known) return;
    world->links->merges++;
    node->known = add_pending(world, add_pending(world, NULL, node->known), known);
}

const sent_list *sent_past(const event *message) {
    return message->sent->past;
}

uint32_t sent_timing_step(const event *message) {
    return message->sent->timed_by;
}

static void come_no_sooner(sent *later, const sent *earlier) {
    if (earlier->natural_us <= later->natural_us) return;
    later->natural_us = earlier->natural_us;
    later->timed_by = earlier->timed_by;
}

static void join_pipeline(ao_world *world, pipeline *pipeline, sent *sent) {
    if (pipeline->sent_in_run != world->run.number) pipeline->last_sent = NULL, pipeline->passed = 0;
    pipeline->sent_in_run = world->run.number;
    struct sent *last = pipeline->last_sent;
    sent->position = last ? last->position + 1 : 1;
    if (last) last->next = sent, come_no_sooner(sent, last);
    pipeline->last_sent = sent;
}

static bool holds_up(const sent *earlier, const route *route) {
    return earlier->route->node == route->node && !earlier->is_finished;
}

void sent_note(ao_world *world, event *message, const void *payload, size_t size) {
    route *route = message->route;
    ao_node *sender = route->from;
    if (!world->run.effects) sent_learn(sender, NULL); /* which forgets what has finished */
    sent *noted = message->sent = arena_take(&world->for_run.arena, sizeof *noted);
    *noted = (sent){route, message->occurrence, .timed_by = message->cause, .natural_us = message->natural_us,
                    .past = sender->known};
    if (route->pipeline && route->allow & AO_REDELIVER && size)
        noted->payload = arena_copy(&world->for_run.arena, payload, noted->size = size);
    if (route->pipeline) join_pipeline(world, route->pipeline, noted);
    for (const sent_list *known = sender->known; route->is_causal && known; known = known->next)
        if (holds_up(known->sent, route)) come_no_sooner(noted, known->sent);
    message->due_us = message->natural_us = noted->natural_us;
    const sent_list *known = sender->known;
    if (route->is_causal)
        sender->known = prepend(
            world, noted, known && known->sent->route->pipeline == route->pipeline ? known->next : known);
    run_limit_memory(world);
}

bool sent_must_wait(ao_world *world, event *message) {
    const route *route = message->route;
    if (route->pipeline && route->pipeline->first != message) return true; /* a redelivery went before it */
    const sent_list *known = route->is_causal ? message->sent->past : NULL;
    while (known && !holds_up(known->sent, route)) known = known->next;
    if (!known) return false;
    waiter added = {event_refer(message), known->sent->waiters};
    known->sent->waiters = arena_copy(&world->for_run.arena, &added, sizeof added);
    message->due_us = -1; /* so that no place it still has in the queue is valid */
    return true;
}

void sent_finish(ao_world *world, const event *message) {
    sent *sent = message->sent;
    sent->is_finished = true;
    sent->cause = message->cause;
    message->route->pipeline->passed = sent->position;
    for (; sent->waiters; sent->waiters = sent->waiters->next) {
        event *waiting = event_follow(sent->waiters->message);
        if (waiting && waiting->due_us < 0) event_schedule(world, waiting, world_now(world));
    }
}

void sent_redeliver_later(ao_world *world, event *message, int64_t due_us) {
    if (!message->route->pipeline) {
        message_repeat(world, message, due_us);
        return;
    }
    event *redelivery = event_make(world, TASK_REDELIVERY, message->route, due_us);
    redelivery->sent = message->sent;
    redelivery->occurrence = message->occurrence;
    redelivery->seen = true;
    event_schedule(world, redelivery, due_us);
}

/* The copies go before all that is under way, and end where that begins. So the link never skips ahead, and
 * one that has not got to the message yet has nothing to repeat. */
void sent_redeliver(ao_world *world, event *redelivery) {
    pipeline *pipeline = redelivery->route->pipeline;
    event *rest = pipeline->first, *last = NULL;
    for (sent *again = redelivery->sent; again && again->position <= pipeline->passed; again = again->next) {
        if (!(again->route->allow & AO_REDELIVER)) continue;
        event *copy = message_make_copy(world,
                                        &(event){.message = {.payload = again->payload, .size = again->size},
                                                 .route = again->route,
                                                 .natural_us = again->natural_us,
                                                 .occurrence = again->occurrence,
                                                 .cause = again->cause,
                                                 .sent = again},
                                        world_now(world));
        *(last ? &last->next : &pipeline->first) = copy;
        last = copy;
    }
    if (last) {
        last->next = rest;
        if (!rest) pipeline->last = last;
        pipeline->passed = redelivery->sent->position - 1;
        event_schedule(world, pipeline->first, world_now(world));
    }
    event_release(world, redelivery);
}
