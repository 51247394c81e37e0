/* Runs a context and gives the verdict, against its reference run. */
#include "check/trial.h"

#include "check/agreement.h"
#include "check/checkpoint.h"
#include "check/checks.h"
#include "check/horizon.h"
#include "check/mismatch.h"
#include "check/no_op.h"
#include "check/property.h"
#include "check/token.h"
#include "sim/ending.h"
#include "sim/given.h"
#include "sim/loop.h"
#include "sim/model.h"
#include "sim/setup.h"

#include <string.h>

enum { MAX_HORIZON_MOVES = 4, MAX_KEPT_STEPS = 8192 };

void runner_free(runner *runner) {
    FOR_EACH(world, runner->worlds)
        if (*world) world_destroy(*world);
    vector_free(runner->worlds);
    vector_free(runner->timeline);
}

static uint64_t hash_settings(const context *context) {
    uint64_t hash = 0;
    FOR_EACH(setting, context->settings)
        hash = hash_pair(hash, hash_text(setting->value, name_hash(setting->key)));
    return hash;
}

static ao_world *build_world(runner *runner, const ao_scenario *scenario, const context *context) {
    ao_world *world = world_create(runner->model, scenario, context, runner->verdict);
    checks_attach(world, runner->tally);
    world_set_up(world);
    checks_finish_setup(world);
    if (!world->run.stopped) return world;
    world_destroy(world);
    return NULL;
}

ao_world *runner_world(runner *runner, context *context) {
    problem problem;
    size_t index = 0;
    verdict_clear(runner->verdict);
    if (!model_accepts(runner->model, context, &index, &problem)) {
        verdict_set(runner->verdict, VERDICT_ERROR, (ao_site){0}, problem.text);
        return NULL;
    }
    if (hash_settings(context) != runner->settings_hash) runner_free(runner);
    runner->settings_hash = hash_settings(context);
    while (runner->worlds.count <= index) vector_push(runner->worlds, NULL);
    const ao_scenario *scenario = model_scenario(runner->model, index);
    context->scenario = name_of(scenario->name);
    if (!runner->worlds.items[index]) runner->worlds.items[index] = build_world(runner, scenario, context);
    return runner->worlds.items[index];
}

bool trial_prepare(trial *trial, runner *runner) {
    trial->runner = runner;
    trial->reference = (reference){0};
    trial->world = runner_world(runner, &trial->context);
    if (!trial->world) return false;
    trial->world->tracer->monitor = (monitor){0};
    bool has_own_commands = trial->context.own_commands;
    world_prepare(trial->world, &trial->context);
    if (!trial->world->run.stopped)
        trial->horizon_us = horizon_at_first(trial->world, &trial->context, has_own_commands);
    return !trial->world->run.stopped;
}

static void begin(trial *trial, monitor monitor) {
    trial->world->tracer->monitor = monitor;
    if (trial->runner->horizon_us) *trial->runner->horizon_us = trial->horizon_us;
    world_begin(trial->world, &trial->context, trial->horizon_us);
    checks_begin_run(trial->world);
}

void trial_begin(trial *trial) {
    begin(trial, trial->runner->monitor);
    trial->world->checks->is_counted = !trial->runner->is_repeating;
    if (trial->reference.passed && !trial->reference.is_skipped)
        trial->world->checks->waits.usual = &trial->reference.waits;
}

/* With `trees`, also keeps each node's fields in the trial's arena. */
static uint64_t digest_world(trial *trial, const field **trees) {
    ao_world *world = trial->world;
    uint64_t sum = 0;
    FOR_EACH(node, world->nodes->all) {
        if (!(*node)->config.fields) continue;
        field_request request = {.tree = trees ? &trial->arena : NULL,
                                 .strict = true,
                                 .probes = checks_of(*node)->probed ? &world->checks->probes : NULL};
        field_result result = fields_of_node(*node, request);
        sum += hash_pair(name_hash((*node)->name), result.digest);
        if (trees) trees[(*node)->index] = result.root;
    }
    return hash_bytes(&sum, sizeof sum, 0);
}

/* The property is the top-level field alone, so that one bug has one name whichever client it hits. */
static void fail_diverged(trial *trial) {
    ao_world *world = trial->world;
    mismatch found = {.world = world};
    const ao_node *first = NULL;
    FOR_EACH(node, world->nodes->all) {
        if (!(*node)->config.fields) continue;
        const field *actual = fields_of_node(*node, (field_request){.tree = &world->checks->trees}).root;
        mismatch_compare(&found, DIFF_STABLE, (*node)->config.name, trial->reference.fields[(*node)->index],
                         actual);
        if (found.count && !first) first = *node;
    }
    char *property =
        first ? found.first_path.bytes + MIN(strlen(first->config.name) + 1, found.first_path.size) : NULL;
    if (property) property[strcspn(property, ".[")] = 0;
    world_fail(world, FAILURE_DIVERGED, property, first ? first->site : (ao_site){0},
               "the end differs from that of the run with no faults: %s", text_string(&found.first));
    mismatch_free(&found);
}

/* Every check but the comparison with the reference run. */
static void finish(trial *trial, const field **trees) {
    ao_world *world = trial->world;
    verdict *verdict = world->verdict;
    world_settle(world);
    if (world->run.stopped) return;
    if (world->tracer->monitor.pulse) ++*world->tracer->monitor.pulse;
    verdict->digest = digest_world(trial, trees);
    verdict->has_digest = true;
    checkpoints_compare_at_end(world);
    tokens_check_at_end(world);
    properties_check_at_end(world);
    agreements_check(world);
    if (world->checks->histories.keys.count) histories_check_at_end(world);
    if (!world->checks->outcome) return;
    const char *outcome = name_text(world->checks->outcome);
    memcpy(verdict->outcome, outcome, strlen(outcome) + 1);
    *checks_counter(world, (ao_site){0}, TALLY_OUTCOME, outcome) += world->checks->is_counted;
}

static void run_without_faults(trial *trial, monitor monitor) {
    ao_world *world = trial->world;
    reference *reference = &trial->reference;
    arena_empty(&trial->arena);
    reference->fields = arena_zeroed(&trial->arena, world->nodes->all.count * sizeof(const field *));
    begin(trial, monitor);
    world->checks->compares_checkpoints = true;
    timeline *timeline = &trial->runner->timeline;
    follower follower = {timeline, &reference->census};
    timeline_follow(&follower, world);
    finish(trial, reference->fields);
    world->faults->chooser = (chooser){0};
    reference->step_count = MIN(timeline->count, MAX_KEPT_STEPS);
    reference->steps = timeline->count
                           ? arena_copy(&trial->arena, timeline->items, reference->step_count * sizeof(step))
                           : NULL;
    reference->passed = world->verdict->status == VERDICT_PASS;
    reference->digest = world->verdict->digest;
    reference->outcome = world->checks->outcome;
    reference->timer_octaves = world->clock->timer_octaves;
    memcpy(reference->choices, world->faults->choices, sizeof reference->choices);
    for (int kind = 0; kind < POINT_KINDS; kind++)
        reference->points[kind] = world->faults->points[kind].count;
}

/* Again whenever it shows a loop with no end, which the next attempt does not wait for. */
static void attempt_reference(trial *trial) {
    const monitor *asked = &trial->runner->monitor;
    monitor quiet = {.pulse = asked->pulse, .fingerprint = asked->fingerprint, .audit = asked->audit};
    do run_without_faults(trial, quiet);
    while (waits_learn_loops(trial->world));
    trial->reference.waits = waits_keep_usual(trial->world, &trial->arena);
}

void trial_run_reference(trial *trial) {
    trial->reference.is_skipped = false;
    attempt_reference(trial);
    for (int move = 0; move < MAX_HORIZON_MOVES; move++) {
        int64_t earlier_us = trial->horizon_us;
        bool had_passed = trial->reference.passed;
        trial->horizon_us = horizon_after(&trial->runner->timeline, trial->world);
        if (trial->horizon_us == earlier_us) return;
        attempt_reference(trial);
        if (trial->reference.passed || !had_passed) continue;
        /* Such as a command after the heal that now finds its session expired. */
        trial->horizon_us = earlier_us;
        attempt_reference(trial);
        return;
    }
}

void trial_skip_reference(trial *trial, int64_t horizon_us) {
    trial->horizon_us = horizon_us;
    trial->reference = (reference){.passed = true, .outcome = UINT32_MAX, .is_skipped = true};
    trial->world->checks->waits.usual = NULL;
}

void trial_finish(trial *trial) {
    ao_world *world = trial->world;
    const reference *reference = &trial->reference;
    finish(trial, NULL);
    no_ops_end_run(world);
    /* A handler that is stuck may be the one that would have named the outcome. */
    if (!world->checks->outcome || world->checks->outcome == reference->outcome) waits_check_at_end(world);
    if (!world->run.stopped && !reference->passed) {
        if (world->tracer->monitor.journal) journal_empty(world->tracer->monitor.journal);
        run_without_faults(trial, world->tracer->monitor);
    } else if (!world->run.stopped && world->checks->outcome == reference->outcome &&
               world->verdict->digest != reference->digest) {
        fail_diverged(trial);
    }
    if (world->tracer->monitor.level && world->verdict->status != VERDICT_ERROR) given_record_stale(world);
}

void trial_finish_with(trial *trial, chooser chooser) {
    trial->world->faults->chooser = chooser;
    trial_finish(trial);
    trial->world->faults->chooser = (struct chooser){0};
}

void trial_run(trial *trial, const faults *faults, const char *file) {
    trial_begin(trial);
    trial->world->checks->compares_checkpoints = !faults->count;
    FOR_EACH(fault, *faults) given_add(trial->world, fault, file);
    trial_finish(trial);
}

void trial_free(trial *trial) {
    context_free(&trial->context);
    arena_free(&trial->arena);
}

uint64_t run_signature(const ao_world *world) {
    const verdict *verdict = world->verdict;
    return hash_pair(world->tracer->fingerprint + verdict->status, verdict->has_digest ? verdict->digest : 0);
}
