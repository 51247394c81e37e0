/* Follows which events move with which fault's length, and how far they can before a node sees another order.
 */
#include "sweep/crossings.h"

#include "sim/link.h"
#include "sim/loop.h"
#include "sim/outage.h"
#include "sim/sent.h"

KEY_SPACE(periodic_timers);

struct last_moved {
    bool is_set;
    task task;
    int64_t at_us;
};

open_length *crossings_open(crossings *crossings, const event *delayed, int64_t least_us,
                            int64_t longest_us) {
    ao_world *world = crossings->world;
    int64_t length_us =
        decisions_make_length(crossings->decisions, crossings->count, MIN(least_us, longest_us));
    open_length *opened = &crossings->lengths[crossings->count++];
    *opened = (open_length){
        length_us,
        longest_us,
        crossings->now,
        .route = delayed ? delayed->route : NULL,
        .occurrence = delayed ? delayed->occurrence : 0,
        .due_us = world_now(world) + length_us,
        .by_node = arena_zeroed(&world->for_run.arena, world->nodes->all.count * sizeof(struct last_moved))};
    return opened;
}

/* 1 + what its last firing moved with, or 0. */
static uint32_t *last_firing(const crossings *crossings, const event *timer) {
    return run_entry(crossings->world, table_key(&periodic_timers, timer->message.id), sizeof(uint32_t));
}

static movers movers_on_time(const crossings *crossings, const event *event) {
    if (event_task(event) == TASK_TIMER && event->period_us && *last_firing(crossings, event))
        return (movers)(*last_firing(crossings, event) - 1);
    bool is_tracked = event_task(event) == TASK_MESSAGE && crossings->world->links->keep_track;
    uint32_t step = is_tracked ? sent_timing_step(event) : event->cause;
    return step && step <= crossings->by_step.count ? crossings->by_step.items[step - 1] : 0;
}

static movers movers_of(const crossings *crossings, const event *event) {
    task task = event_task(event);
    for (unsigned number = crossings->count; number--;) {
        const open_length *length = &crossings->lengths[number];
        if (task == TASK_FAULT && event->outage->fired == &length->fired) return length->start;
        bool is_its_end =
            task == TASK_RECOVER
                ? event->outage->place + 1 == length->fired && event->due_us == event->natural_us
                : event->route && event->route == length->route && event->due_us == length->due_us &&
                      event->occurrence == length->occurrence &&
                      (event->seen || event->copy > 1 || task == TASK_COMMAND);
        if (is_its_end) return (movers)(length->start | 1U << number);
    }
    if (!event->route || event->due_us == crossings->world->clock->horizon_us) return 0;
    bool is_released = event->due_us != event->natural_us && event->due_us == world_now(crossings->world);
    return is_released ? crossings->now : movers_on_time(crossings, event);
}

void crossings_look_at(crossings *crossings, const event *next) {
    crossings->now = movers_of(crossings, next);
}

/* What moves with a later length is left out: that length's own runs pass it, and it would have this one
 * creep along by microseconds. */
static void see_stay(crossings *crossings, unsigned number, const ao_node *node, const event *event,
                     movers moves) {
    const open_length *length = &crossings->lengths[number];
    const struct last_moved *moved = &length->by_node[node->index];
    if (moves >> number || !moved->is_set) return;
    int64_t gap_us = event->due_us - moved->at_us;
    if (gap_us < 1 || moved->task < event_task(event))
        gap_us = MAX(gap_us, 0) + 1; /* a tie would change nothing */
    if (length->us + gap_us <= length->longest_us)
        decisions_propose_length(crossings->decisions, number, length->us + gap_us);
}

static void see_at_node(crossings *crossings, const ao_node *node, const event *event) {
    for (unsigned number = 0; number < crossings->count; number++) {
        see_stay(crossings, number, node, event, crossings->now);
        if (crossings->now >> number != 1) continue;
        crossings->lengths[number].by_node[node->index] =
            (struct last_moved){true, event_task(event), event->due_us};
        /* It may cancel them, and then they would never be seen. One that waits out an outage has no time
         * yet. */
        for (const struct event *timer = node->timers; timer; timer = timer->next)
            if (timer != event && timer->due_us >= 0)
                see_stay(crossings, number, node, timer, movers_of(crossings, timer));
    }
}

void crossings_advance(crossings *crossings, const event *next) {
    ao_world *world = crossings->world;
    while (crossings->by_step.count < world->run.steps) vector_push(crossings->by_step, 0);
    if (next->route)
        see_at_node(crossings, next->route->node, next);
    else if (next->outage->action == ACTION_CUT)
        FOR_EACH(node, world->nodes->all) see_at_node(crossings, *node, next);
    else
        FOR_EACH(node, next->outage->node->process->nodes) see_at_node(crossings, *node, next);
    if (event_task(next) == TASK_TIMER && next->period_us)
        *last_firing(crossings, next) = 1U + crossings->now;
    world_advance_one(world);
    while (crossings->by_step.count < world->run.steps) vector_push(crossings->by_step, crossings->now);
}
