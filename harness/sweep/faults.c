/* One run of a sweep of faults. Each fault that the contract allows at a point is a choice, while faults are
 * left. A hold counts as one fault however it ends: each later delivery at its node is a choice to end it. */
#include "sweep/sweep.h"

#include "sim/inject.h"
#include "sim/point.h"

enum { MAX_OPEN_HOLDS = 16 };

typedef struct walk {
    sweep *sweep;
    ao_world *world;
    unsigned faults_left;
    size_t hold_count;
    event_reference holds[MAX_OPEN_HOLDS];
    int64_t *offered_us; /* by node: the last time at which an outage could start */
} walk;

_Static_assert((int)MAX_SWEPT_FAULTS <= (int)MAX_OPEN_HOLDS, "every fault may be a hold");

/* 0 for no fault, or else which of them, from 1. */
static uint32_t choose_among(walk *walk, uint32_t count) {
    uint32_t choice = walk->faults_left ? decisions_make(&walk->sweep->decisions, count + 1) : 0;
    walk->faults_left -= choice != 0;
    return choice;
}

/* Those below the limit, and the first that is not, since the limit cuts all of those down to the same. */
static uint32_t count_lengths(swept_lengths *lengths, int64_t limit_us, bool with_limit) {
    size_t count = 0;
    while (count < lengths->count && lengths->us[count] < limit_us) count++;
    count += with_limit && limit_us > 0 && count < lengths->count;
    lengths->used = MAX(lengths->used, count);
    return (uint32_t)count;
}

static uint32_t count_downtimes(walk *walk, fault_kind kind, const ao_node *node, int64_t at_us) {
    if (at_us >= walk->world->run.horizon_us || !outage_may_begin(walk->world, kind, node)) return 0;
    return count_lengths(&walk->sweep->request.downtimes, outage_length_us(walk->world, at_us, MAX_TIME_US),
                         true);
}

static void offer_at_arrival(walk *walk, event *message) {
    ao_world *world = walk->world;
    swept_lengths *lags = &walk->sweep->request.lags;
    int64_t left_us = event_deadline(world, message) - world->run.now_us;
    uint32_t choice = choose_among(
        walk, message->route->allow & AO_DUPLICATE ? count_lengths(lags, MAX(left_us, 1), true) : 0);
    if (choice) inject_duplicate(world, message, lags->us[choice - 1]);

    uint32_t lag_count = count_lengths(lags, left_us, false), holds = left_us > 0;
    choice = choose_among(walk, holds + lag_count + may_lose(world, message->route));
    if (choice > holds + lag_count)
        inject_drop(world, message);
    else if (choice > holds)
        inject_lag(world, message, lags->us[choice - holds - 1]);
    else if (choice && inject_hold(world, message))
        walk->holds[walk->hold_count++] = event_refer(message);
}

static void offer_late_timer(walk *walk, event *timer) {
    swept_lengths *lags = &walk->sweep->request.lags;
    int64_t left_us = event_deadline(walk->world, timer) - walk->world->run.now_us;
    uint32_t choice =
        choose_among(walk, timer->route->allow & AO_LATE_TIMERS ? count_lengths(lags, left_us, true) : 0);
    if (choice) inject_lag(walk->world, timer, lags->us[choice - 1]);
}

static void offer_crash(walk *walk, event *handled) {
    if (!world_counts(walk->world)) return;
    uint32_t choice =
        choose_among(walk, count_downtimes(walk, FAULT_CRASH, handled->route->node, walk->world->run.now_us));
    if (choice) inject_crash(walk->world, handled, walk->sweep->request.downtimes.us[choice - 1]);
}

/* These fall between instants, so they start a microsecond after this one. */
static void offer_outages(walk *walk, const ao_node *node) {
    int64_t at_us = walk->world->run.now_us + 1;
    if (walk->offered_us[node->index] == at_us) return;
    walk->offered_us[node->index] = at_us;
    for (fault_kind kind = FAULT_CRASH; kind <= FAULT_CUT; kind++) {
        uint32_t choice = choose_among(walk, count_downtimes(walk, kind, node, at_us));
        if (!choice) continue;
        fault outage = {.kind = kind,
                        .event.node = node->name,
                        .at_us = at_us,
                        .length_us = walk->sweep->request.downtimes.us[choice - 1]};
        inject_later(walk->world, &outage, NULL);
    }
}

static void offer_releases(walk *walk, event *delivered) {
    for (size_t at = walk->hold_count; at--;) {
        event *held = event_follow(walk->holds[at]);
        bool is_open = held && held->held;
        if (is_open &&
            (held->route->node != delivered->route->node || !decisions_make(&walk->sweep->decisions, 2)))
            continue;
        if (is_open) inject_hold_until(walk->world, held, delivered);
        walk->holds[at] = walk->holds[--walk->hold_count];
    }
}

static void offer(walk *walk, point_kind kind, event *event) {
    if (kind == POINT_ARRIVAL) offer_at_arrival(walk, event);
    if (kind == POINT_TIMER) offer_late_timer(walk, event);
    if (kind == POINT_MAYBE && choose_among(walk, 1)) inject_maybe(walk->world, event);
    if (kind == POINT_HANDLER && event_task(event) == TASK_MESSAGE) offer_releases(walk, event);
    if (kind == POINT_HANDLER) offer_outages(walk, event->route->node);
    if (kind == POINT_HANDLER || kind == POINT_EFFECT) offer_crash(walk, event);
}

static void choose(void *self, point_kind kind, event *event) {
    walk *walk = self;
    const run_state *run = &walk->world->run;
    if (run->now_us < run->horizon_us && (walk->faults_left || walk->hold_count))
        offer(walk, kind, event);
    else
        point_choose_at(walk->world, kind, UINT32_MAX);
}

void sweep_run_faults(trial *trial, sweep *sweep) {
    ao_world *world = trial->world;
    trial_begin(trial);
    walk walk = {.sweep = sweep,
                 .world = world,
                 .faults_left = sweep->request.faults,
                 .offered_us = arena_zeroed(&world->run_arena, world->nodes.count * sizeof(int64_t))};
    FOR_EACH(node, world->nodes) offer_outages(&walk, *node);
    for (int kind = 0; kind < POINT_KINDS; kind++) point_choose_at(world, kind, 0);
    trial_finish_with(trial, (chooser){choose, &walk});
    sweep->is_covering &= world->fired.count == sweep->request.faults;
}
