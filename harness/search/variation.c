/* Draws and runs variations of a failing schedule. New faults mostly begin and end where the removed ones
 * did, so that one can stand in for several. */
#include "search/variation.h"

#include "search/aimed.h"
#include "search/length.h"
#include "search/mutate.h"
#include "search/plan.h"
#include "sim/contract.h"
#include "sim/given.h"
#include "sim/point.h"

enum { MOST_ADDED = 4, MOST_ENDS = 16, MOST_KNOWN_STEPS = 8192, MOST_PASSED_OVER = 4 };

/* ---- Knowing a run ---- */

static void note_point(void *self, point_kind kind, event *event) {
    known_run *run = self;
    const ao_world *world = event->route->node->world;
    while (run->starts_us.count < world->faults->fired.count) vector_push(run->starts_us, world_now(world));
    if (kind == POINT_HANDLER && run->steps.count < MOST_KNOWN_STEPS && !faults_have_ended(world))
        vector_push(run->steps, (step){.at_us = world_now(world), .route = event->route});
}

static void begin_with(trial *trial, const faults *faults) {
    trial_begin(trial);
    FOR_EACH(fault, *faults) given_add(trial->world, fault, "");
}

void known_run_make(known_run *run, trial *trial, const faults *faults) {
    run->starts_us.count = run->steps.count = 0;
    begin_with(trial, faults);
    for (point_kind kind = 0; kind < POINT_KINDS; kind++) point_choose_at(trial->world, kind, 0);
    trial_finish_with(trial, (chooser){note_point, run});
    vector_copy(run->faults, trial->world->faults->fired);
    for (size_t at = 0; at < run->faults.count; at++) {
        if (at == run->starts_us.count) vector_push(run->starts_us, world_now(trial->world));
        if (fault_is_timed(&run->faults.items[at])) run->starts_us.items[at] = run->faults.items[at].at_us;
    }
}

void known_run_free(known_run *run) {
    vector_free(run->faults);
    vector_free(run->starts_us);
    vector_free(run->steps);
}

/* ---- Varying it ---- */

/* A fault that is to strike at some point from a time on. */
typedef struct addition {
    point_kind point; /* POINT_KINDS once it has struck */
    int64_t from_us;
    const ao_node *node; /* at either end of the event, or NULL for any */
    unsigned passed_over;
} addition;

typedef struct variation {
    const known_run *from;
    ao_world *world;
    aim aim;
    reorder reorder;
    size_t removed_count, addition_count;
    size_t removed[MOST_ENDS]; /* the places of the first few */
    int64_t ends_us[MOST_ENDS + 1];
    addition additions[MOST_ADDED];
} variation;

static size_t below(variation *variation, size_t bound) {
    return random_below(&variation->aim.random, bound);
}

static bool involves(const fault *fault, name_id node) {
    return fault->event.node == node || fault->event.from == node;
}

static void note_removal(variation *variation, size_t place) {
    if (variation->removed_count == MOST_ENDS) return;
    const fault *fault = &variation->from->faults.items[place];
    variation->removed[variation->removed_count++] = place;
    variation->ends_us[variation->aim.end_count++] =
        variation->from->starts_us.items[place] + fault->length_us + 1;
}

/* A stretch of them, any few, or those of one node. */
static void remove_some(variation *variation, size_t wanted, faults *kept) {
    const faults *all = &variation->from->faults;
    size_t way = below(variation, 4), first = below(variation, all->count - wanted + 1), left = wanted;
    const event_id *some = all->count ? &all->items[below(variation, all->count)].event : &(event_id){0};
    name_id node = some->from && below(variation, 2) ? some->from : some->node;
    kept->count = 0;
    for (size_t at = 0; at < all->count; at++) {
        bool goes = way == 0 ? at >= first && at < first + wanted
                             : (way == 1 && wanted > 1 && involves(&all->items[at], node)) ||
                                   below(variation, all->count - at) < left;
        left -= goes && left;
        if (goes)
            note_removal(variation, at);
        else
            vector_push(*kept, all->items[at]);
    }
}

static void shift_occurrence(variation *variation, event_id *event) {
    uint32_t shift = 1 + !below(variation, 4);
    if (event->kind) event->occurrence += event->occurrence > shift && below(variation, 4) ? -shift : shift;
}

/* A fault that lasts longer often does the work of a later one, and without an earlier one all comes sooner.
 */
static void alter(variation *variation, fault *fault) {
    int64_t some_us = (int64_t)below(variation, (size_t)fault->length_us + AO_MS(1));
    size_t way = below(variation, 8);
    if (way < 4 && fault_has_length(fault) && !fault_kind_is_of_clock(fault->kind) &&
        fault->kind != FAULT_MOVE) {
        fault->length_us = way == 0 ? some_us + 1
                                    : MIN(fault->length_us + (some_us << below(variation, 3)),
                                          variation->aim.trial->horizon_us);
    } else if (fault_is_timed(fault) && way == 4 && fault->kind == FAULT_CUT) {
        fault->one_way = false;
        if (below(variation, 2)) fault->peers = 0;
    } else if (fault_is_timed(fault)) {
        some_us = below(variation, 4) ? -MIN(some_us, fault->at_us) : some_us;
        fault->at_us += some_us;
        if (some_us < 0 && fault_kind_is_outage(fault->kind) && below(variation, 2))
            fault->length_us -= some_us;
    } else {
        bool both = below(variation, 2);
        if (both || !fault->until.kind) shift_occurrence(variation, &fault->event);
        shift_occurrence(variation, &fault->until);
    }
}

/* False if the run had no step. */
static bool draw_place(variation *variation, addition *addition) {
    const known_run *from = variation->from;
    if (!from->steps.count) return false;
    const step *step = &from->steps.items[below(variation, from->steps.count)];
    *addition = (struct addition){.from_us = step->at_us,
                                  .passed_over = (unsigned)below(variation, MOST_PASSED_OVER)};
    if (!variation->removed_count) return true;
    size_t place = variation->removed[below(variation, variation->removed_count)], way = below(variation, 8);
    const fault *removed = &from->faults.items[place];
    if (way < 4) addition->from_us = from->starts_us.items[place];
    if (way == 0)
        addition->from_us -= (int64_t)below(variation, (size_t)addition->from_us + 1) >> below(variation, 4);
    if (below(variation, 2))
        addition->node =
            world_node(variation->world, removed->event.from && below(variation, 2) ? removed->event.from
                                                                                    : removed->event.node);
    if (addition->node && below(variation, 2)) addition->passed_over = 0;
    return true;
}

/* POINT_KINDS stands for a fault at a time. */
static point_kind draw_point(variation *variation) {
    static const uint8_t weights[POINT_KINDS + 1] = {
        [POINT_ARRIVAL] = 6, [POINT_TIMER] = 1,   [POINT_HANDLER] = 3, [POINT_EFFECT] = 2,
        [POINT_CHOICE] = 2,  [POINT_COMMAND] = 2, [POINT_KINDS] = 3};
    const trial *trial = variation->aim.trial;
    unsigned allowed = trial->world->contract->allowed, total = 0;
    point_kind chosen = POINT_KINDS;
    for (point_kind point = 0; point <= POINT_KINDS; point++) {
        bool exists = point == POINT_KINDS ||
                      (trial->reference.points[point] && (point != POINT_TIMER || allowed & AO_LATE_TIMERS) &&
                       (point != POINT_EFFECT || allowed & AO_CRASH));
        if (exists && below(variation, total += weights[point]) < weights[point]) chosen = point;
    }
    return chosen;
}

/* Right at the time, or right after it. */
static void add_at_time(variation *variation, const addition *addition) {
    const timeline *steps = &variation->from->steps;
    const step *near = NULL;
    FOR_EACH(step, *steps) {
        if (addition->node && step->route->node != addition->node) continue;
        if (!near || step->at_us <= addition->from_us) near = step;
    }
    if (near) aim_at_time(&variation->aim, near->route, addition->from_us + (int64_t)below(variation, 2));
}

static void add_one(variation *variation) {
    addition addition;
    if (!draw_place(variation, &addition)) return;
    addition.point = draw_point(variation);
    if (addition.point == POINT_KINDS) {
        add_at_time(variation, &addition);
        return;
    }
    if (addition.point == POINT_COMMAND) {
        addition.from_us = 0;
        addition.passed_over =
            (unsigned)below(variation, variation->aim.trial->reference.points[POINT_COMMAND]);
    }
    variation->additions[variation->addition_count++] = addition;
    point_choose_at(variation->world, addition.point, 0);
}

static void strike(variation *variation, point_kind kind, event *event) {
    if (kind == POINT_HANDLER && (below(variation, 4) || !(event->route->node->config.allow & AO_CRASH)))
        aim_at_time(&variation->aim, event->route, world_now(variation->world) + 1);
    else
        aim_at_event(&variation->aim, kind, event);
    if (variation->reorder.watching[POINT_HANDLER]) point_choose_at(variation->world, POINT_HANDLER, 0);
}

static void choose(void *self, point_kind kind, event *event) {
    variation *variation = self;
    const route *route = event->route;
    if (variation->reorder.watching[kind]) reorder_see(&variation->reorder, variation->world, kind, event);
    bool is_awaited = false;
    for (addition *next = variation->additions; next < variation->additions + variation->addition_count;
         next++) {
        if (next->point != kind) continue;
        is_awaited = true;
        if (world_now(variation->world) < next->from_us ||
            (next->node && route->node != next->node && route->from != next->node) || next->passed_over--)
            continue;
        next->point = POINT_KINDS;
        strike(variation, kind, event);
    }
    if (!is_awaited && !variation->reorder.watching[kind])
        point_choose_at(variation->world, kind, UINT32_MAX);
}

static void begin(variation *variation, trial *trial, const known_run *from, uint64_t *random) {
    variation->from = from;
    variation->world = trial->world;
    variation->removed_count = variation->addition_count = 0;
    variation->ends_us[0] = trial->horizon_us;
    variation->aim =
        (aim){trial, &variation->reorder, from->steps.items, from->steps.count, variation->ends_us,
              1,     random_next(random)};
    reorder_begin(&variation->reorder);
}

void variation_run(trial *trial, const known_run *from, size_t most_faults, faults *kept, uint64_t *random) {
    variation variation;
    begin(&variation, trial, from, random);
    size_t count = from->faults.count, way = below(&variation, 16);
    size_t added = way < 3 ? 0 : way < 12 ? 1 : way < 15 ? 2 : 1 + below(&variation, MOST_ADDED);
    added = MIN(added, most_faults);
    size_t removed = count + added - MIN(most_faults, count + added);
    if (below(&variation, 8) < 3) removed += below(&variation, 4) ? 1 : below(&variation, count + 1);
    remove_some(&variation, MIN(removed, count), kept);
    if (kept->count && (!added || !below(&variation, 4))) do
            alter(&variation, &kept->items[below(&variation, kept->count)]);
        while (below(&variation, 2));
    begin_with(trial, kept);
    while (added--) add_one(&variation);
    trial_finish_with(trial, (chooser){choose, &variation});
}

void variation_run_with_noise(trial *trial, const known_run *from, faults *kept, uint64_t *random) {
    variation variation;
    begin(&variation, trial, from, random);
    size_t count = from->faults.count;
    remove_some(&variation, below(&variation, 4) < 1 ? count : 1 + below(&variation, count), kept);
    input input;
    input.count = 0;
    input_add_faults(&input, STRATEGY_PORTFOLIO, random);
    plan_run(trial, kept, "", &input);
}
