/* Records the reference run's steps, and tells its work from what merely goes on. */
#include "check/timeline.h"

#include "sim/command.h"
#include "sim/loop.h"
#include "sim/point.h"

enum { FEWEST_TO_RECUR = 3 };

KEY_SPACE(rhythms);
KEY_SPACE(types_seen);

typedef struct rhythm {
    uint32_t count;
    int64_t last_us, longest_gap_us;
} rhythm;

static void note(void *self, point_kind kind, event *event) {
    const follower *follower = self;
    const ao_world *world = event->route->node->world;
    timeline *timeline = follower->timeline;
    if (!faults_have_ended(world)) census_add(follower->census, point_class(world, kind, event));
    if (kind == POINT_EFFECT) timeline->items[timeline->count - 1].has_effects = true;
    if (kind != POINT_HANDLER) return;
    bool is_after_heal = event_task(event) == TASK_COMMAND
                             ? event->command->at_us >= AO_AFTER_HEAL
                             : event->cause && timeline->items[event->cause - 1].part == PART_AFTER_HEAL;
    vector_push(*timeline, (step){world_now(world), event->route, event->cause,
                                  .part = is_after_heal ? PART_AFTER_HEAL : PART_WORK});
}

void timeline_follow(follower *follower, ao_world *world) {
    follower->timeline->count = 0;
    *follower->census = (census){0};
    world->faults->chooser = (chooser){note, follower};
    for (point_kind kind = 0; kind < POINT_KINDS; kind++) point_choose_at(world, kind, 0);
}

static rhythm *rhythm_of(ao_world *world, const route *route) {
    return run_entry(world, table_key(&rhythms, route->hash), sizeof(rhythm));
}

/* When whatever recurs was stopped: by a command after the heal, or by the run's end. */
static int64_t stopping_time_us(const timeline *timeline, ao_world *world) {
    FOR_EACH(step, *timeline)
        if (step->part == PART_AFTER_HEAL) return step->at_us;
    return world->run.stopped ? world_now(world) : world_next_event(world) ? world->clock->end_us : INT64_MAX;
}

void timeline_classify(timeline *timeline, ao_world *world) {
    bool *is_done = run_entry(world, table_key(&types_seen, 0), sizeof *is_done);
    if (*is_done) return;
    *is_done = true;
    int64_t stopped_us = stopping_time_us(timeline, world),
            last_command_us = commands_span(world->run.context).last_us;
    FOR_EACH(step, *timeline) {
        if (step->part == PART_AFTER_HEAL) continue;
        rhythm *rhythm = rhythm_of(world, step->route);
        if (rhythm->count++)
            rhythm->longest_gap_us = MAX(rhythm->longest_gap_us, step->at_us - rhythm->last_us);
        rhythm->last_us = step->at_us;
    }
    FOR_EACH(step, *timeline) {
        if (step->part == PART_AFTER_HEAL) continue;
        const rhythm *rhythm = rhythm_of(world, step->route);
        bool recurs = rhythm->count >= FEWEST_TO_RECUR &&
                      rhythm->last_us + 2 * rhythm->longest_gap_us >= stopped_us &&
                      rhythm->last_us > last_command_us + rhythm->longest_gap_us / 2;
        if (recurs || (step->cause && timeline->items[step->cause - 1].part == PART_BACKGROUND))
            step->part = PART_BACKGROUND;
        bool *seen = run_entry(
            world, table_key(&types_seen, step->route->type_hash + step->route->node->index), sizeof *seen);
        step->is_first = !*seen;
        *seen = true;
    }
}

const event *timeline_unreached_timer(const timeline *timeline, const ao_world *world) {
    const event *latest = NULL;
    FOR_EACH(node, world->nodes->all)
        for (const event *timer = (*node)->timers; timer; timer = timer->next) {
            const step *setter = &timeline->items[timer->cause - 1];
            if (setter->at_us < world->clock->horizon_us && !route_count(world, timer->route) &&
                (!latest || timer->natural_us > latest->natural_us))
                latest = timer;
        }
    return latest;
}
