/* Chooses when a context's faults end. */
#include "check/horizon.h"

#include "sim/command.h"
#include "sim/contract.h"
#include "sim/loop.h"

/* Faults go on for this long after the work. The horizon is left alone while half of that is left. */
#define AFTER_WORK_US AO_SECONDS(10)

enum {
    BOUNDS_IN_A_ROW = 3, /* a request, its answer and a retry may each be late */
    /* A world that never goes idle pays for a later horizon in every run. For the sake of a timer, that may
       be so many times the steps, or so many. */
    MOST_TIMES_LONGER = 32,
    CHEAP_STEPS = 20000
};

static bool scenario_outlasts(ao_world *world, uint64_t workload, int64_t horizon_us) {
    context listed = {.workload = workload};
    world_prepare(world, &listed);
    bool outlasts = commands_span(&listed).last_us >= horizon_us;
    context_free(&listed);
    return outlasts;
}

int64_t horizon_at_first(ao_world *world, const context *context, bool has_own_commands) {
    int64_t stated_us = world->contract->horizon_us, last_us = commands_span(context).last_us;
    if (stated_us == UNSTATED) return last_us + AFTER_WORK_US;
    /* A horizon is stated for the scenario's commands, and a log can outlast the scenario that it is played
     * in. */
    bool is_longer_log = stated_us && last_us >= stated_us && has_own_commands &&
                         !scenario_outlasts(world, context->workload, stated_us);
    return is_longer_log ? last_us + stated_us : stated_us;
}

static int64_t horizon_for(const ao_world *world, int64_t work_ends_us) {
    int64_t room_us = BOUNDS_IN_A_ROW * contract_longest_bound_us(world);
    if (work_ends_us + MAX(room_us, AFTER_WORK_US / 2) <= world->clock->horizon_us)
        return world->clock->horizon_us;
    int64_t needed_us = work_ends_us + MAX(room_us, AFTER_WORK_US);
    return MAX(MIN(needed_us - needed_us % AO_SECONDS(1), MAX_TIME_US), world->clock->horizon_us);
}

static bool takes_at_most(const timeline *timeline, const ao_world *world, int64_t horizon_us,
                          uint64_t steps) {
    uint64_t background = 0, later_us = (uint64_t)(horizon_us - world->clock->horizon_us);
    FOR_EACH(step, *timeline) background += step->part == PART_BACKGROUND;
    return timeline->count + (uint128)background * later_us / (uint64_t)(world_now(world) + 1) <= steps;
}

int64_t horizon_after(timeline *timeline, ao_world *world) {
    int64_t horizon_us = world->clock->horizon_us, work_ends_us = 0;
    bool ended_early = world->verdict->status == VERDICT_FAIL
                           ? !faults_have_ended(world) && !world->verdict->has_digest
                           : world->verdict->status != VERDICT_PASS;
    if (world->contract->horizon_us != UNSTATED || ended_early) return horizon_us;
    const event *timer = timeline_unreached_timer(timeline, world);
    if (!timer &&
        (!timeline->count || horizon_for(world, timeline->items[timeline->count - 1].at_us) == horizon_us))
        return horizon_us;
    timeline_classify(timeline, world);
    FOR_EACH(step, *timeline)
        if (step_is_work(step)) work_ends_us = step->at_us;
    int64_t for_work_us = horizon_for(world, work_ends_us),
            for_timer_us = timer ? horizon_for(world, timer->natural_us) : 0;
    uint64_t most_steps = world->contract->max_events / 4;
    if (for_timer_us > for_work_us &&
        takes_at_most(timeline, world, for_timer_us,
                      MIN(most_steps, MAX(MOST_TIMES_LONGER * timeline->count, CHEAP_STEPS))))
        return for_timer_us;
    return takes_at_most(timeline, world, for_work_us, MAX(most_steps, timeline->count)) ? for_work_us
                                                                                         : horizon_us;
}
