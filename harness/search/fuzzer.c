/* Runs one input after another, with a bounded cache of trials and so of reference runs. */
#include "search/fuzzer.h"

#include "check/checks.h"
#include "schedule/order.h"
#include "search/plan.h"
#include "sim/command.h"
#include "sim/model.h"
#include "worker/child.h"
#include "worker/program.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The first runs, and then one in this many, are made twice to see that they go the same way. */
enum { EARLY_REPEATS = 16, REPEAT_PERIOD = 512 };
/* A campaign's plot of coverage is drawn from one run in this many. */
enum { SAMPLE_PERIOD = 7, CACHED_BYTES_EACH = 1 << 18 };
enum { QUEUE_WAIT_US = 100, RUNS_TO_MEET_A_FAULT = 32, RUN_WORK = 32 };

fuzzer *fuzzer_create(const ao_model *model, engine_page *shared, guide guide) {
    fuzzer *fuzzer = memory_zeroed(sizeof *fuzzer);
    fuzzer->shared = shared;
    fuzzer->guide = guide;
    fuzzer->runner = (runner){.model = model, .verdict = &shared->current.verdict, .tally = &shared->tally};
    text base = {0};
    problem problem;
    text_add_bytes(&base, shared->base, shared->base_size);
    if (!order_parse(&fuzzer->base, &base, "the base schedule", &problem)) fatal("%s", problem.text);
    text_free(&base);
    const context *context = &fuzzer->base.context;
    fuzzer->scenario_count = context->scenario || context->own_commands ? 1 : model_scenario_count(model);
    return fuzzer;
}

static size_t slot_of(const fuzzer *fuzzer, const input *input, uint64_t *key) {
    directive chosen = input_context(input);
    const context *base = &fuzzer->base.context;
    uint64_t workload = base->own_commands || base->workload ? 0 : chosen.value;
    *key = hash_pair(directive_scenario(&chosen, fuzzer->scenario_count), workload) | 1;
    /* Large trials get fewer slots, so that the cache stays within about 256 MiB. */
    size_t held = fuzzer->last ? fuzzer->last->arena.held + fuzzer->last->context.arena.held : 0;
    return (*key >> 1) % MAX(CACHED_TRIALS / (1 + held / CACHED_BYTES_EACH), 1);
}

static void note_cut_off(engine_page *shared) {
    snprintf(shared->cut_off_message, sizeof shared->cut_off_message, "%.500s",
             shared->current.verdict.message);
}

static void count_commands(fuzzer *fuzzer, const trial *trial) {
    uint64_t hash = 0;
    command_hash *last =
        &fuzzer->command_hashes[name_of(trial->world->scenario->name) % COUNT_OF(fuzzer->command_hashes)];
    FOR_EACH(command, trial->context.commands)
        hash = hash_text(command->json ? command->json : "",
                         hash_pair(hash + (uint64_t)command->at_us, hash_pair(command->type, command->node)));
    fuzzer->shared->progress.command_lists += last->scenario == trial->world->scenario && last->hash != hash;
    *last = (command_hash){trial->world->scenario, hash};
}

/* NULL comes with an error in the verdict. */
static trial *find_trial(fuzzer *fuzzer, const input *input) {
    uint64_t key;
    size_t slot = slot_of(fuzzer, input, &key);
    if (fuzzer->keys[slot] == key) return fuzzer->trials[slot];
    if (!fuzzer->trials[slot]) fuzzer->trials[slot] = memory_zeroed(sizeof(trial));
    trial *trial = fuzzer->trials[slot];
    fuzzer->keys[slot] = 0;
    context_copy(&trial->context, &fuzzer->base.context);
    plan_choose_context(fuzzer->runner.model, input, &trial->context);
    if (!trial_prepare(trial, &fuzzer->runner)) return NULL;
    fuzzer->runner.monitor.pulse = &fuzzer->shared->pulse;
    trial_run_reference(trial);
    if (fuzzer->runner.verdict->status == VERDICT_INCONCLUSIVE) {
        note_cut_off(fuzzer->shared);
        fuzzer->shared->reference_was_cut_off = true;
    }
    verdict_clear(fuzzer->runner.verdict);
    fuzzer->keys[slot] = key;
    progress_add_world(&fuzzer->shared->progress, trial->world);
    if (!fuzzer->shared->progress.deliveries) count_commands(fuzzer, trial);
    trial->runs = checks_counter(trial->world, (ao_site){0}, TALLY_SCENARIO, trial->world->scenario->name);
    if (fuzzer->guide.forget_coverage) fuzzer->guide.forget_coverage();
    return trial;
}

static void run_twice(fuzzer *fuzzer, trial *trial, const input *input) {
    verdict *verdict = fuzzer->runner.verdict;
    fuzzer->runner.monitor.fingerprint = true;
    plan_run(trial, &fuzzer->base.faults, "", input);
    if (verdict->status != VERDICT_PASS) return;
    uint64_t first = run_signature(trial->world);
    if (fuzzer->guide.forget_coverage) fuzzer->guide.forget_coverage();
    fuzzer->runner.is_repeating = true;
    plan_run(trial, &fuzzer->base.faults, "", input);
    fuzzer->runner.is_repeating = false;
    if (run_signature(trial->world) != first)
        verdict_set_failure(verdict, FAILURE_NONDETERMINISTIC, "trace", (ao_site){0},
                            "one input gave two different runs");
}

static void run_input(fuzzer *fuzzer, const input *input) {
    progress *progress = &fuzzer->shared->progress;
    uint8_t *seen =
        fuzzer->shared->keeps_going && progress->runs % SAMPLE_PERIOD == 0 ? fuzzer->shared->features : NULL;
    fuzzer->runner.monitor = (monitor){.features = fuzzer->guide.features ? fuzzer->guide.features : seen,
                                       .notes = fuzzer->notes,
                                       .audit = program_is_sanitized()};
    trial *trial = find_trial(fuzzer, input);
    if (!trial) return;
    fuzzer->last = trial;
    ++*trial->runs;
    bool has_pulse =
        fuzzer->guide.features || progress->runs <= EARLY_REPEATS || fuzzer->shared->has_long_runs;
    fuzzer->runner.monitor.pulse = has_pulse ? &fuzzer->shared->pulse : NULL;
    if (progress->runs <= EARLY_REPEATS || progress->runs % REPEAT_PERIOD == 0)
        run_twice(fuzzer, trial, input);
    else
        plan_run(trial, &fuzzer->base.faults, "", input);

    for (size_t at = 0; seen && fuzzer->guide.features && at < FEATURE_COUNT; at++)
        seen[at] |= fuzzer->guide.features[at];
    progress_add_run(progress, trial->world);
    progress->sanitized_runs += program_is_sanitized();
    fuzzer->shared->turn.work += RUN_WORK + trial->world->run.steps;
    if (fuzzer->shared->queued_failures && !fuzzer->base.faults.count && trial->world->faults->fired.count &&
        fuzzer->runner.verdict->status == VERDICT_PASS)
        ++*checks_counter(trial->world, (ao_site){0}, TALLY_UNPINNED, trial->world->scenario->name);
}

static void forget_workloads(input *input) {
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_CONTEXT) input->directives[at].value = 0;
}

/* Where no fault can strike, an input says nothing but its workload. So each gets one of its own. */
static void vary_workload(const fuzzer *fuzzer, input *input) {
    const progress *progress = &fuzzer->shared->progress;
    if (progress->deliveries || progress->runs < RUNS_TO_MEET_A_FAULT || !fuzzer->last ||
        !fuzzer->last->world->inputs->draws_random || progress_has_faults(progress))
        return;
    directive chosen = input_context(input);
    chosen.value = (uint32_t)hash_pair(fuzzer->shared->seed, progress->runs);
    size_t at = 0;
    while (at < input->count && input->directives[at].kind != DIRECTIVE_CONTEXT) at++;
    if (at == input->count && at < MAX_DIRECTIVES) input->count++;
    input->directives[MIN(at, MAX_DIRECTIVES - 1)] = chosen;
}

/* A failing input must not join an engine's corpus, where its offspring would all fail too. */
static void post_failure(fuzzer *fuzzer) {
    unsigned classes = 0;
    if (fuzzer->last)
        FOR_EACH(fault, fuzzer->last->world->faults->fired) classes |= fault_class(fault->kind);
    engine_page_post(fuzzer->shared, classes);
    if (!fuzzer->guide.features || !fuzzer->shared->keeps_going) return;
    fuzzer->guide.forget_coverage();
    memset(fuzzer->guide.features, 0, FEATURE_COUNT);
    /* libFuzzer gives up if none of its first inputs covers anything. */
    fuzzer->guide.features[0] = !fuzzer->has_covered;
}

bool fuzzer_run(fuzzer *fuzzer, const void *bytes, size_t size) {
    engine_page *shared = fuzzer->shared;
    suspect *current = &shared->current;
    /* AFL++ replaces a dead process without a word, so the next one tells of it. */
    if (atomic_load_explicit(&shared->running, memory_order_relaxed)) engine_page_post(shared, 0);
    if (!engine_page_await_turn(shared)) shared->done = true;
    while (shared->queued - shared->taken >= (shared->has_slow_suspects ? 1 : SUSPECT_QUEUE_SIZE) &&
           !shared->stop)
        usleep(QUEUE_WAIT_US);
    if (shared->done || shared->stop) return false;
    input input;
    input_decode(&input, bytes, size);
    vary_workload(fuzzer, &input);
    if (shared->keeps_workload) forget_workloads(&input);
    current->size = input_encode(&input, current->bytes, sizeof current->bytes);
    current->run = ++shared->progress.runs + shared->turn.runs_elsewhere;
    verdict_clear(&current->verdict);
    atomic_store_explicit(&shared->running, true, memory_order_release);
    run_input(fuzzer, &input);
    if (current->verdict.status == VERDICT_INCONCLUSIVE && !shared->progress.cut_off++) note_cut_off(shared);
    if (current->verdict.status >= VERDICT_FAIL) post_failure(fuzzer);
    fuzzer->has_covered |= current->verdict.status < VERDICT_FAIL;
    atomic_store_explicit(&shared->running, false, memory_order_release);
    return true;
}

void fuzzer_free(fuzzer *fuzzer) {
    for (size_t slot = 0; slot < CACHED_TRIALS; slot++) {
        if (fuzzer->trials[slot]) trial_free(fuzzer->trials[slot]);
        free(fuzzer->trials[slot]);
    }
    runner_free(&fuzzer->runner);
    schedule_free(&fuzzer->base);
    free(fuzzer);
}
