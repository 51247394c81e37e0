/* The one run loop. */
#include "sim/loop.h"

#include "sim/audit.h"
#include "sim/command.h"
#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/lifecycle.h"
#include "sim/message.h"
#include "sim/node.h"
#include "sim/outage.h"
#include "sim/readiness.h"
#include "sim/sent.h"
#include "sim/store.h"
#include "sim/timer.h"

static void clear(ao_world *world, const context *context) {
    current_world = world;
    acting_node = NOBODY;
    world->run = (run_state){.number = world->run.number + 1, .context = context};
    clock_begin_run(world->clock);
    faults_begin_run(world->faults);
    world->inputs->next_command = 0;
    table_empty(&world->for_run.table);
    if (world->for_run.arena.held > MAX_RUN_MEMORY / 2) arena_free(&world->for_run.arena);
    arena_empty(&world->for_run.arena);
    verdict_clear(world->verdict);
    tracer_begin_run(world);
}

void world_prepare(ao_world *world, context *context) {
    clear(world, context);
    commands_prepare(world, context);
}

static void reset_node(ao_node *node) {
    node->outage = node->config.stopped ? &while_stopped : NULL;
    node->process->outage = NULL;
    node->process->clock = (local_clock){0};
    node->needs_start = true;
    node->last_start = (ao_start){0};
    node->starter = NULL;
    node->back_at_us = 0;
    node->known = NULL;
    node->command_is_waiting = false;
    node->timers = node->first_command = NULL;
    node->store = NULL;
    node->last_route_hash = 0;
    node->live_state = node->config.stopped ? NULL : node->state;
    node_reset_memory(node, true);
    dispatch_prepare(node);
}

void world_begin(ao_world *world, const context *context, int64_t horizon_us) {
    clear(world, context);
    FOR_EACH(node, world->nodes->all) reset_node(*node);
    stores_begin_run(world);
    commands_begin(world, horizon_us);
}

static void happen_otherwise(ao_world *world, event *event) {
    task task = event_task(event);
    if (task == TASK_TIMER) {
        timer_come_due(world, event);
    } else if (task == TASK_COMMAND) {
        command_come_due(world, event);
    } else if (task == TASK_RECOVER) {
        inject_recovery(world, event->outage);
    } else if (task == TASK_MESSAGE) {
        message_arrive_with_track(world, event);
    } else if (task == TASK_REDELIVERY) {
        sent_redeliver(world, event);
    } else if (task == TASK_CHANGE) {
        lifecycle_change(world, event);
    } else {
        outage *outage = event->outage;
        event_release(world, event);
        inject_now(world, outage);
    }
}

/* The task that takes the short way, or one that is never queued. */
static inline uint64_t short_task(const ao_world *world) {
    return world->links->keep_track ? TASK_CALL : TASK_MESSAGE;
}

__attribute__((always_inline)) static inline void happen(ao_world *world, const queue_entry *entry,
                                                         uint64_t short_task) {
    world->clock->now_us = entry->at_us;
    if (entry->order >> TASK_SHIFT == short_task)
        message_arrive(world, entry->event);
    else
        happen_otherwise(world, entry->event);
}

void world_boot(ao_world *world) {
    current_world = world;
    if (world->run.has_booted) return;
    world->run.has_booted = true;
    commands_place(world);
    nodes_start(world, world->nodes->all.items, world->nodes->all.count, 0);
}

void world_advance(ao_world *world, int64_t until_us, uint32_t max_steps) {
    const run_state *run = &world->run;
    virtual_clock *clock = world->clock;
    world_boot(world);
    uint64_t task = short_task(world);
    queue_entry next;
    while (!run->stopped && run->steps < max_steps) {
        if (__builtin_expect(run->has_watchers, 0)) {
            readiness_ask_watchers(world, until_us);
            if (run->stopped) return;
        }
        if (!queue_take(&clock->queue, until_us, &next)) {
            if (!readiness_ask_all(world)) return;
        } else if (entry_is_live(&next)) {
            happen(world, &next, task);
        }
    }
}

event *world_next_event(ao_world *world) {
    queue *queue = &world->clock->queue;
    for (queue_entry next; queue_take(queue, INT64_MAX, &next);) {
        if (!entry_is_live(&next)) continue;
        queue_add(queue, next.order, next.at_us, next.event);
        return next.event;
    }
    return NULL;
}

void world_list_next(ao_world *world, events *due) {
    const event *first = world_next_event(world);
    queue *queue = &world->clock->queue;
    for (queue_entry next; first && queue_take(queue, first->due_us, &next);)
        if (entry_is_live(&next) && !(due->count && due->items[due->count - 1] == next.event))
            vector_push(*due, next.event);
    FOR_EACH(event, *due) event_schedule(world, *event, (*event)->due_us);
}

/* With no settle time, only a periodic timer or an endless loop gives the right to stop a busy world. */
static bool may_run_on(const ao_world *world) {
    return world->contract->settle_us == UNSTATED && world->observer.may_run_on(world);
}

static int64_t last_time_us(const ao_world *world) {
    return may_run_on(world) ? 4 * MAX_TIME_US : world->clock->end_us;
}

void world_advance_one(ao_world *world) {
    queue_entry next;
    if (world_next_event(world) && queue_take(&world->clock->queue, INT64_MAX, &next))
        happen(world, &next, short_task(world));
    if (world->run.has_watchers) readiness_ask_watchers(world, last_time_us(world));
}

bool world_lasts_until(const ao_world *world, int64_t at_us) {
    return at_us <= world->clock->end_us || may_run_on(world);
}

bool world_is_within_limit(ao_world *world) {
    if (world->run.steps > world->contract->max_events)
        world_cut_off(world,
                      "the run was cut off after %u events; if it never goes idle, set settle_us in "
                      "ao_contract(), or else raise max_events there",
                      world->contract->max_events);
    return !world->run.stopped;
}

bool world_step(ao_world *world) {
    uint32_t steps = world->run.steps;
    world_advance(world, last_time_us(world), steps + 1);
    return world_is_within_limit(world) && world->run.steps > steps;
}

void world_settle(ao_world *world) {
    /* A node that restarts puts the end off until it is back. */
    for (int64_t end_us = -1; end_us < world->clock->end_us;) {
        end_us = world->clock->end_us;
        world_advance(world, end_us, world->contract->max_events + 1);
        while (world_is_within_limit(world) && may_run_on(world) && world_step(world)) continue;
    }
    if (!world->run.stopped && world_is_audited(world)) audit_end(world);
}
