/* The command lines and environments of libFuzzer, AFL++ and the random engine. */
#include "campaign/engine.h"

#include "campaign/inputs.h"
#include "search/own_engine.h"
#include "worker/sanitizer_options.h"

#include <string.h>
#include <unistd.h>

const char *const engine_names[ENGINE_KINDS + 1] = {"libfuzzer", "afl", "random", "mixed"};

/* Nobody reads an engine's reports: a fresh process makes them again. Keeping the stack of each allocation is
 * dear, above all under afl-fuzz, which turns the fast unwinder off. */
#define QUICK_REPORTS "symbolize=0:malloc_context_size=0"

bool engine_is_available(const program *program, engine_kind engine, problem *problem) {
    if (engine == ENGINE_LIBFUZZER && !program->libfuzzer)
        return problem_set(
            problem,
            "the engine libfuzzer is not built: %s-libfuzzer is missing. Build with clang and its runtime "
            "(Debian: clang, libclang-rt-dev), or use --engine random",
            program->optimized);
    if (engine == ENGINE_AFL && (!program->afl || !program->afl_mutator))
        return problem_set(
            problem,
            "the engine afl is not built: %s-afl or its mutator is missing. Build with clang and AFL++ "
            "(Debian: clang, libclang-rt-dev, afl++), or use --engine random",
            program->optimized);
    return engine != ENGINE_AFL || command_exists("afl-fuzz") ||
           problem_set(problem, "afl-fuzz is not on PATH (Debian: afl++)");
}

typedef struct launch {
    paths arguments, environment;
} launch;

static void add(paths *words, const char *format, ...) PRINTF(2, 3);
static void add(paths *words, const char *format, ...) {
    text word = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&word, format, arguments);
    va_end(arguments);
    paths_add(words, word.bytes);
    text_free(&word);
}

static void add_each(paths *words, const char *const *list) {
    for (; *list; list++) paths_add(words, *list);
}

/* Never 0, which would have libFuzzer choose its own. */
static unsigned engine_seed(const job *job) {
    return (unsigned)(hash_pair(job->shared->seed, job->starts) % INT32_MAX) + 1;
}

/* The campaign watches for hangs itself. Entropic scheduling makes each feature hit ten times as dear. Counts
 * of edges reward a run for being long, which costs a third of the runs. */
static void plan_libfuzzer(launch *launch, const job *job, const program *program, const char *inputs) {
    add_each(&launch->arguments,
             (const char *[]){program->libfuzzer, "-len_control=0", "-entropic=0", "-use_counters=0",
                              "-mutate_depth=1", "-timeout=0", "-verbosity=0", "-detect_leaks=0",
                              "-rss_limit_mb=4096", "-close_fd_mask=1", "-print_funcs=0",
                              "-exact_artifact_path=/dev/null", "-report_slow_units=1000000", NULL});
    add(&launch->arguments, "-max_len=%d", MAX_INPUT_SIZE);
    add(&launch->arguments, "-seed=%u", engine_seed(job));
    add(&launch->arguments, "%s", inputs);
    sanitizer_options_add(&launch->environment, QUICK_REPORTS);
}

/* They were meant for another use of AFL++, and many would stop this one or change what it does. */
static void remove_afl_settings(paths *environment) {
    for (char **entry = environ; *entry; entry++)
        if (string_starts(*entry, "AFL_") || string_starts(*entry, "__AFL_"))
            add(environment, "%.*s", (int)strcspn(*entry, "="), *entry);
}

/* AFL++ gets a copy of the inputs, and one more in case there are none: the reference run. Trimming would
 * only cut records apart.
 */
static bool plan_afl(launch *launch, const job *job, const program *program, const char *inputs,
                     const char *scratch, problem *problem) {
    paths *arguments = &launch->arguments;
    add_each(arguments, (const char *[]){"afl-fuzz", "-m", "none", "-t", "86400000", "-i", NULL});
    add(arguments, "%s/start-%u", scratch, job->number);
    const char *start = arguments->list.items[arguments->list.count - 1];
    folder_remove(start);
    add(arguments, "-o");
    add(arguments, "%s/afl-%u", scratch, job->number);
    folder_remove(arguments->list.items[arguments->list.count - 1]);
    add(arguments, "-s");
    add(arguments, "%u", engine_seed(job));
    add_each(arguments, (const char *[]){"--", program->afl, NULL});
    remove_afl_settings(&launch->environment);
    add(&launch->environment, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", program->afl_mutator);
    add_each(&launch->environment,
             (const char *[]){"AFL_CUSTOM_MUTATOR_ONLY=1", "AFL_DISABLE_TRIM=1", "AFL_NO_UI=1",
                              "AFL_NO_AFFINITY=1", "AFL_FAST_CAL=1", "AFL_SKIP_CPUFREQ=1",
                              "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_FORKSRV_INIT_TMOUT=60000",
                              "AFL_IGNORE_UNKNOWN_ENVS=1", NULL});
    sanitizer_options_add(&launch->environment, "abort_on_error=1:" QUICK_REPORTS);
    return inputs_add(start, (uint8_t[DIRECTIVE_SIZE]){0}, DIRECTIVE_SIZE, problem) &&
           inputs_copy(start, inputs, &(size_t){0}, problem);
}

void job_print_own_inputs(text *out, const job *job, const char *scratch) {
    if (job->engine == ENGINE_AFL) text_format(out, "%s/afl-%u/default/queue", scratch, job->number);
}

static void run_in_fork(void *model) {
    own_engine_main(model);
}

bool job_start(job *job, const program *program, const char *inputs, const char *scratch, problem *problem) {
    launch launch = {0};
    bool started = true;
    if (job->engine == ENGINE_LIBFUZZER) plan_libfuzzer(&launch, job, program, inputs);
    if (job->engine == ENGINE_AFL) started = plan_afl(&launch, job, program, inputs, scratch, problem);
    bool is_sanitized = job->engine == ENGINE_RANDOM && job->partner;
    if (is_sanitized) sanitizer_options_add(&launch.environment, QUICK_REPORTS);
    if (job->engine >= ENGINE_RANDOM && program->optimized)
        add_each(&launch.arguments, (const char *[]){is_sanitized ? program->sanitized : program->optimized,
                                                     RANDOM_ENGINE_ARGUMENT, NULL});
    add(&launch.environment, ENGINE_PAGE_VARIABLE "=%d", job->page.descriptor);
    vector_push(launch.arguments.list, NULL);
    vector_push(launch.environment.list, NULL);
    job->shared->done = job->shared->stop = job->shared->running = job->shared->turn.is_over = false;
    job->silent_seconds = 0;
    job->shared_inputs = 0;
    job->first_run = job->shared->progress.runs;
    job->starts++;
    /* afl-fuzz has children and shared memory of its own to clear away. */
    child_config config = {.argv = program->optimized ? launch.arguments.list.items : NULL,
                           .run = run_in_fork,
                           .user = (void *)program->model,
                           .environment = launch.environment.list.items,
                           .inherited = {job->page.descriptor},
                           .death_signal = job->engine == ENGINE_AFL ? SIGTERM : SIGKILL};
    started = started && child_start(&job->child, &config, problem);
    paths_free(&launch.arguments);
    paths_free(&launch.environment);
    return started;
}

void job_stop(job *job) {
    job->shared->stop = true;
    bool is_afl = job->engine == ENGINE_AFL;
    /* A moment lets the run that is under way end, so that the counts are those of whole runs. */
    for (int waited_ms = 0; waited_ms < 100 && job->shared->running && !child_has_ended(&job->child);
         waited_ms++)
        usleep(1000);
    child_stop(&job->child, is_afl ? SIGTERM : 0, is_afl ? 5 : 0);
}
