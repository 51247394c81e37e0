/* Deleting faults ends in a local minimum, as the shortest schedule often takes another way to the failure.
 * So this keeps several failing schedules and varies each. A variation that fails with no more faults takes
 * its parent's place, and from there other faults may be needless. Noise brings in schedules of other
 * families. */
#include "search/shortening.h"

#include "search/variation.h"
#include "sim/fault_state.h"

enum { FAMILIES = 16, MOST_FAULTS_OF_FAMILY = 200, CONTENDERS = 3, NOISE_EIGHTHS = 3 };
/* A choice is often a system call, which costs more than a step. */
enum { STEPS_FOR_CHOICE = 2, FIRST_STALENESS = 200 };

typedef struct family {
    known_run run;
    uint64_t tries; /* since it last lost a fault */
} family;

typedef struct searching {
    shortening *state;
    trial *trial;
    monitor traced;
    uint64_t random;
    uint64_t run_limit, step_limit;
    uint64_t noise_steps; /* spent on noise and on what it found */
    size_t family_count;
    family families[FAMILIES];
    faults best, found, scratch;
} searching;

static size_t below(searching *searching, size_t bound) {
    return random_below(&searching->random, bound);
}

static bool has_budget(const searching *searching) {
    const shortening *state = searching->state;
    return state->runs < searching->run_limit && state->steps < searching->step_limit &&
           (!state->last_run || state->runs + !state->target_dies < state->last_run);
}

static void before_run(searching *searching) {
    if (++searching->state->runs == searching->state->last_run)
        searching->trial->runner->monitor = searching->traced;
}

static void count_steps(searching *searching) {
    const ao_world *world = searching->trial->world;
    searching->state->steps +=
        world->run.steps + STEPS_FOR_CHOICE * (uint64_t)world->faults->points[POINT_CHOICE].count;
}

/* If it failed as the target does, what fired is in `found`. */
static bool after_run(searching *searching) {
    const ao_world *world = searching->trial->world;
    const shortening *state = searching->state;
    count_steps(searching);
    if (!verdict_same_failure(world->verdict, &state->target) ||
        (state->keeps_line && world->verdict->line != state->target.line))
        return false;
    FOR_EACH(fault, world->faults->fired)
        if (!fault_is_well_formed(fault)) return false;
    vector_copy(searching->found, world->faults->fired);
    return true;
}

static bool fails_without(searching *searching, size_t start, size_t end) {
    searching->scratch.count = 0;
    for (size_t at = 0; at < searching->found.count; at++)
        if (at < start || at >= end) vector_push(searching->scratch, searching->found.items[at]);
    before_run(searching);
    trial_run(searching->trial, &searching->scratch, "");
    return after_run(searching);
}

static void delete_from_found(searching *searching) {
    const faults *found = &searching->found;
    for (size_t before = SIZE_MAX; found->count < before;) {
        before = found->count;
        for (size_t size = before > 8 ? before / 2 : 1; size; size /= 2)
            for (size_t end = found->count; end && has_budget(searching);) {
                size_t start = end - MIN(end, size);
                fails_without(searching, start, end);
                end = MIN(start, found->count);
            }
    }
}

/* One gain makes another likely, but the caller has more to try after it. */
static void note_if_best(searching *searching) {
    const shortening *state = searching->state;
    if (searching->found.count >= searching->best.count) return;
    vector_copy(searching->best, searching->found);
    searching->run_limit = state->runs + state->most_runs / 4;
    searching->step_limit = state->steps + state->most_steps / 4;
}

static void settle(searching *searching, family *family, const faults *faults) {
    if (!has_budget(searching)) return;
    before_run(searching);
    known_run_make(&family->run, searching->trial, faults);
    count_steps(searching);
}

/* Short ones are promising, until they have long been tried in vain. */
static uint64_t staleness(const family *family) {
    size_t count = MIN(family->run.faults.count, 24);
    return (family->tries + FIRST_STALENESS) << count;
}

static void add_family(searching *searching) {
    family *place = searching->families;

    for (size_t at = 1; at < searching->family_count; at++)
        if (staleness(&searching->families[at]) > staleness(place)) place = &searching->families[at];
    if (searching->family_count < FAMILIES) place = &searching->families[searching->family_count++];
    place->tries = 0;
    settle(searching, place, &searching->found);
}

static family *pick_family(searching *searching) {
    family *chosen = &searching->families[below(searching, searching->family_count)];
    for (int drawn = 1; drawn < CONTENDERS; drawn++) {
        family *other = &searching->families[below(searching, searching->family_count)];
        if (staleness(other) < staleness(chosen)) chosen = other;
    }
    return chosen;
}

static void vary(searching *searching) {
    family *family = pick_family(searching);
    size_t count = family->run.faults.count;

    family->tries++;
    before_run(searching);
    variation_run(searching->trial, &family->run, count, &searching->scratch, &searching->random);
    if (!after_run(searching)) return;
    delete_from_found(searching);
    note_if_best(searching);
    if (searching->found.count > count) {
        add_family(searching);
        return;
    }
    if (searching->found.count < count) family->tries = 0;
    settle(searching, family, &searching->found);
}

static void try_noise(searching *searching) {
    uint64_t steps = searching->state->steps;
    before_run(searching);
    variation_run_with_noise(searching->trial, &pick_family(searching)->run, &searching->scratch,
                             &searching->random);
    if (after_run(searching) && searching->found.count <= MOST_FAULTS_OF_FAMILY) {
        delete_from_found(searching);
        note_if_best(searching);
        add_family(searching);
    }
    searching->noise_steps += searching->state->steps - steps;
}

static void search_among_families(searching *searching) {
    vector_copy(searching->found, searching->best);
    add_family(searching);
    while (has_budget(searching) && searching->best.count > 1)
        if (8 * searching->noise_steps < NOISE_EIGHTHS * searching->state->steps)
            try_noise(searching);
        else
            vary(searching);
    searching->trial->runner->monitor = searching->traced;
    trial_run(searching->trial, &searching->best, "");
}

/* The run without its last fault stands in for the one that dies. */
static void search_until_death(searching *searching) {
    family *only = searching->families;
    const fault last = searching->best.items[--searching->best.count];
    settle(searching, only, &searching->best);
    int64_t latest_us =
        only->run.starts_us.count ? only->run.starts_us.items[only->run.starts_us.count - 1] : 0;
    vector_push(only->run.faults, last);
    vector_push(only->run.starts_us, fault_is_timed(&last) ? last.at_us : latest_us);
    while (has_budget(searching)) {
        before_run(searching);
        variation_run(searching->trial, &only->run, searching->best.count, &searching->scratch,
                      &searching->random);
        after_run(searching);
    }
}

void shortening_search(trial *trial, const faults *failing, void *state) {
    searching searching = {.state = state, .trial = trial, .traced = trial->runner->monitor};
    searching.random = searching.state->seed;
    searching.run_limit = searching.state->most_runs;
    searching.step_limit = searching.state->most_steps;
    trial->runner->monitor = (monitor){.pulse = searching.traced.pulse};
    trial->runner->is_repeating = true;
    vector_copy(searching.best, *failing);
    if (searching.state->target_dies && searching.best.count)
        search_until_death(&searching);
    else
        search_among_families(&searching);
    trial->runner->monitor = searching.traced;
    trial->runner->is_repeating = false;
    for (size_t at = 0; at < FAMILIES; at++) known_run_free(&searching.families[at].run);
    vector_free(searching.best);
    vector_free(searching.found);
    vector_free(searching.scratch);
}
