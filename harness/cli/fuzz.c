/* `fuzz`: a search, and its summary. */
#include "campaign/campaign.h"
#include "cli/progress.h"
#include "cli/subcommands.h"
#include "report/json.h"
#include "search/examine.h"
#include "sim/model.h"

#include <inttypes.h>
#include <sys/random.h>

enum { DEFAULT_SECONDS = 30 };

typedef struct display {
    invocation *invocation;
    progress_line line;
} display;

static void show_progress(void *user, const summary *summary) {
    progress_show(&((display *)user)->line, summary);
}

static void show_shrinking(void *user, const finding *finding) {
    progress_show_shrinking(&((display *)user)->line, finding);
}

static void show_finding(void *user, const finding *finding) {
    display *display = user;
    progress_clear(&display->line);
    conclude_failure(display->invocation, NULL, finding);
}

static uint64_t choose_seed(void) {
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed) fatal("cannot choose a seed; give one with --seed");
    return seed % 1000000000;
}

static bool configure(campaign_config *config, const invocation *invocation, problem *problem) {
    const flags *flags = &invocation->flags;
    config->program = &invocation->program;
    config->out = flag_value(invocation, FLAG_OUT, "findings");
    config->strategy = flags->strategy;
    config->engine = has_flag(invocation, FLAG_ENGINE)                ? flags->engine
                     : config->program->libfuzzer && !flags->strategy ? ENGINE_LIBFUZZER
                                                                      : ENGINE_RANDOM;
    config->jobs = flags->jobs ? (unsigned)flags->jobs : 1;
    config->seed = has_flag(invocation, FLAG_SEED) ? flags->seed : choose_seed();
    config->runs = flags->runs;
    config->seconds = has_flag(invocation, FLAG_TIME) || flags->runs ? flags->seconds : DEFAULT_SECONDS;
    if (config->strategy != STRATEGY_PORTFOLIO && config->engine != ENGINE_RANDOM)
        return problem_set(problem, "--strategy %s is for --engine random", strategy_names[config->strategy]);
    return engine_is_available(config->program, config->engine, problem);
}

/* A mistake in any scenario's set-up is told at once, and not when the search first gets there. */
static bool sets_up(const campaign_config *config, problem *problem) {
    const ao_model *model = config->program->model;
    worker worker = worker_for(config->program, false);
    context context = {0};
    result result = {0};
    context_copy(&context, &config->base->context);
    bool every = !context.scenario && !context.own_commands;
    for (size_t at = 0;
         at < (every ? model_scenario_count(model) : 1) && result.verdict.status != VERDICT_ERROR; at++) {
        if (every) context.scenario = name_of(model_scenario(model, at)->name);
        worker_use(&worker, &context);
        worker_ask(&worker, (request){.kind = REQUEST_DESCRIBE}, NULL, &result);
    }
    verdict_to_problem(&result.verdict, problem);
    bool valid = result.verdict.status != VERDICT_ERROR;
    worker_free(&worker);
    context_free(&context);
    result_free(&result);
    return valid;
}

static void announce(const campaign_config *config, const invocation *invocation) {
    text out = {0};
    text_format(&out, "fuzzing %s with %s, seed %" PRIu64 ", for ", config->program->model->name,
                engine_names[config->engine], config->seed);
    if (config->runs) text_add_counted(&out, config->runs, "run");
    if (config->seconds) text_format(&out, "%s%gs", config->runs ? " or " : "", config->seconds);
    if (!has_flag(invocation, FLAG_ENGINE) && !config->program->libfuzzer)
        text_add(&out, " (libfuzzer and afl need a clang build)");
    fprintf(stderr, "%s\n", out.bytes);
    text_free(&out);
}

static void require_reached(invocation *invocation, summary *summary) {
    json_t *names = summary_unreached(summary), *name;
    size_t at;
    json_array_foreach(names, at, name) {
        text out = {0};
        text_format(&out,
                    "FAIL  never reached: %s\n      no run of the search got there: the code cannot, or the "
                    "search was too short\n\n",
                    json_string_value(name));
        json_append(invocation->failures,
                    json_pack("{s:s, s:O, s:i, s:n}", "kind", failure_kind_names[FAILURE_UNREACHED],
                              "property", name, "faults", 0, "file"));
        conclude(invocation,
                 (junit_case){json_string_value(name), VERDICT_FAIL, failure_kind_names[FAILURE_UNREACHED],
                              "never reached", out.bytes, 0});
        say(invocation, &out);
        summary->failures++;
    }
    json_decref(names);
}

static void summarize(invocation *invocation, summary *summary) {
    if (has_flag(invocation, FLAG_REQUIRE_REACHED) && !summary->failures)
        require_reached(invocation, summary);
    text doubts = {0}, out = {0};
    summary_doubts(&doubts, summary);
    verdict_status status = summary->failures ? VERDICT_FAIL
                            : doubts.size     ? VERDICT_INCONCLUSIVE
                                              : VERDICT_PASS;
    print_summary(&out, summary, status);
    if (!summary->failures)
        conclude(invocation, (junit_case){"fuzz", status, NULL, text_string(&doubts), out.bytes, 0});
    say(invocation, &out);
    text_free(&doubts);
}

void fuzz_main(invocation *invocation) {
    source source = {0};
    display display = {.invocation = invocation};
    campaign_config config = {.base = &source.schedule,
                              .listener = {show_progress, show_shrinking, show_finding, &display}};
    summary *summary = memory_zeroed(sizeof *summary);
    problem problem;
    interrupts_catch();
    if (source_open(&source, invocation, NULL)) {
        bool ready = configure(&config, invocation, &problem) && sets_up(&config, &problem);
        if (ready) announce(&config, invocation);
        bool searched = ready && campaign_run(&config, summary, &problem);
        progress_clear(&display.line);
        invocation->runs = summary->progress.runs;
        if (ready) summary_to_json(invocation->json, summary);
        if (searched)
            summarize(invocation, summary);
        else
            conclude_error(invocation, "fuzz", &problem);
    }
    free(summary);
    source_free(&source);
}
