/* Asks `ready`, and notes what it reads. One that reads only its own node is asked again after that node's
 * handlers, and any other after every event. If it has read a clock, it is also asked about the times before
 * the next event; it changes nothing, so those may be tried in any order. */
#include "sim/readiness.h"

#include "sim/command.h"
#include "sim/dispatch.h"
#include "sim/loop.h"
#include "sim/node.h"
#include "sim/tracing.h"

/* The times that are tried lie a millisecond apart, or this part of the wait so far. */
enum { WAIT_PARTS = 256 };

static void set_waiting(ao_node *node, bool waiting) {
    node->command_is_waiting = waiting;
    dispatch_prepare(node);
}

static bool is_watcher(const ao_node *node) {
    return node->ready_reads_clock || node->ready_reads_other;
}

static bool is_ready(ao_world *world, ao_node *node) {
    event *given = node->first_command;
    const ao_handler *handler = &given->route->handler->config;
    if (!handler->ready) return true;
    given->message.size = given->command->json_size;
    visit visit = node_begin_visit(node, handler->user);
    world->inputs->asked = given;
    world->clock->was_read = world->run.has_read_other = false;
    bool ready = handler->ready(node, &given->message);
    node->ready_reads_clock = world->clock->was_read;
    node->ready_reads_other = world->run.has_read_other;
    world->run.has_watchers |= !ready && is_watcher(node);
    world->inputs->asked = NULL;
    node_end_visit(node, visit);
    return ready;
}

/* What it logs would fill the trace. */
static bool is_ready_quietly(ao_world *world, ao_node *node) {
    world->tracer->is_muted = true;
    bool ready = is_ready(world, node);
    world->tracer->is_muted = false;
    return ready;
}

static void stop_waiting(ao_world *world, ao_node *node) {
    set_waiting(node, false);
    event_schedule(world, node->first_command, world_now(world));
}

bool readiness_ask(ao_world *world, ao_node *node) {
    if (is_ready(world, node)) return true;
    world_record_event(world, RECORD_WAIT, node->first_command, HINDERED_NOT_READY);
    set_waiting(node, true);
    return false;
}

void readiness_ask_again(ao_world *world, ao_node *node) {
    if (is_ready(world, node)) stop_waiting(world, node);
}

/* A run that `ready` has ended keeps the time at which it did. */
static bool is_ready_at(ao_world *world, ao_node *node, int64_t at_us) {
    if (world->run.stopped) return true;
    int64_t now_us = world_now(world);
    world->clock->now_us = at_us;
    bool ready = is_ready_quietly(world, node);
    node->ready_reads_clock = true; /* as it did about the present */
    if (!world->run.stopped) world->clock->now_us = now_us;
    return ready;
}

/* The first time after now and up to `last_us` at which the node is ready, or else INT64_MAX. */
static int64_t time_of_readiness(ao_world *world, ao_node *node, int64_t last_us) {
    int64_t no_us = world_now(world), yes_us = INT64_MAX, since_us = node->first_command->due_us;
    while (no_us < last_us && yes_us == INT64_MAX) {
        int64_t at_us = MIN(no_us + MAX(AO_MS(1), (no_us - since_us) / WAIT_PARTS), last_us);
        *(is_ready_at(world, node, at_us) ? &yes_us : &no_us) = at_us;
    }
    while (yes_us != INT64_MAX && yes_us - no_us > 1) {
        int64_t at_us = no_us + (yes_us - no_us) / 2;
        *(is_ready_at(world, node, at_us) ? &yes_us : &no_us) = at_us;
    }
    return yes_us;
}

static bool can_be_asked(const ao_node *node) {
    return node->command_is_waiting && !node->outage && !node->world->run.stopped;
}

/* Returns whether one that still waits has read a clock. */
static bool ask_each_now(ao_world *world) {
    bool reads_clock = false;
    world->run.has_watchers = false;
    FOR_EACH(node, world->nodes->all) {
        if (!(*node)->command_is_waiting || !is_watcher(*node)) continue;
        if (!can_be_asked(*node))
            world->run.has_watchers = true;
        else if (is_ready_quietly(world, *node))
            stop_waiting(world, *node);
        else
            reads_clock |= (*node)->ready_reads_clock;
    }
    return reads_clock;
}

void readiness_ask_watchers(ao_world *world, int64_t until_us) {
    if (!ask_each_now(world)) return;
    const event *next = world_next_event(world);
    int64_t last_us = MIN(MIN(until_us, MAX_TIME_US), next ? next->due_us - 1 : INT64_MAX),
            first_us = INT64_MAX;
    FOR_EACH(node, world->nodes->all) {
        if (!can_be_asked(*node) || !(*node)->ready_reads_clock) continue;
        int64_t ready_us = time_of_readiness(world, *node, MIN(last_us, first_us));
        first_us = MIN(first_us, ready_us);
    }
    if (first_us == INT64_MAX || world->run.stopped) return;
    world->clock->now_us = first_us;
    ask_each_now(world);
}

bool readiness_ask_all(ao_world *world) {
    bool has_queued = false;
    FOR_EACH(node, world->nodes->all) {
        if (!can_be_asked(*node) || !is_ready_quietly(world, *node)) continue;
        stop_waiting(world, *node);
        has_queued = true;
    }
    return has_queued;
}
