/* `--break`: runs a schedule under gdb, or the debugger of its language, and stops in the handler of one
 * step. */
#include "campaign/findings.h"
#include "check/trial.h"
#include "cli/subcommands.h"
#include "schedule/order.h"
#include "sim/interpreter.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In place of the "+" between the debuggee's step and horizon: it is not under gdb. */
#define WITHOUT_GDB ':'
/* With this status, it says that the step needs gdb after all. */
enum { EXIT_NEEDS_GDB = 100 };

/* gdb reads this by name. */
void (*volatile anyorder_break_handler)(void);
static uint32_t wanted_step;

static void stop_at_wanted_step(ao_world *world, const event_id *event, void (*handler)(void)) {
    (void)event;
    if (world->run.steps != wanted_step) return;
    anyorder_break_handler = handler;
    raise(SIGTRAP);
}

static void break_in_at_wanted_step(ao_world *world, const event_id *event, void (*handler)(void)) {
    (void)event, (void)handler;
    if (world->run.steps != wanted_step)
        the_interpreter->break_in(NULL);
    else if (!the_interpreter->break_in(world->run.running))
        _exit(EXIT_NEEDS_GDB);
}

int debuggee_main(const ao_model *model, const char *schedule_path, const char *step_and_horizon) {
    static verdict verdict;
    text content = {0};
    schedule schedule = {0};
    problem problem;
    if (!file_read(schedule_path, &content, &problem) ||
        !order_parse(&schedule, &content, schedule_path, &problem))
        fatal("%s", problem.text);
    runner runner = {.model = model, .verdict = &verdict, .monitor.before_step = stop_at_wanted_step};
    trial trial = {.context = schedule.context};
    char *horizon;
    wanted_step = (uint32_t)strtoul(step_and_horizon, &horizon, 10);
    bool is_interpreted = *horizon == WITHOUT_GDB && the_interpreter->break_in;
    if (is_interpreted) runner.monitor.before_step = break_in_at_wanted_step;
    if (trial_prepare(&trial, &runner)) {
        trial_skip_reference(&trial, strtoll(horizon + (*horizon != 0), NULL, 10));
        trial_run(&trial, &schedule.faults, schedule_path);
    }
    if (is_interpreted) the_interpreter->break_in(NULL);
    fflush(stdout);
    if (verdict.status != VERDICT_PASS) fprintf(stderr, "%s\n", verdict.message);
    fflush(NULL);
    _exit(verdict_exit_status(verdict.status)); /* the leak checker cannot run under a debugger */
}

static bool find_step(const result *result, const char *words, uint32_t *step, problem *problem) {
    event_id event = {0};
    bool is_number = !words[strspn(words, "0123456789")];
    if (!is_number && !order_parse_event(&event, words, problem))
        return problem_set(problem, "--break: %s", problem->text);
    FOR_EACH(record, result->trace.records) {
        *step = record->step;
        if (record->kind == RECORD_HANDLE &&
            (is_number ? record->step == strtoull(words, NULL, 10) : event_equals(&record->event, &event)))
            return true;
    }
    return problem_set(problem,
                       "--break: no handler runs for \"%s\" in the %u steps of this run; --trace lists them",
                       words, result->steps);
}

typedef struct debuggee {
    char path[64], numbers[48];
} debuggee;

static bool write_schedule(debuggee *debuggee, const finding *finding, problem *problem) {
    text content = {0};
    order_print(&content, &finding->result.schedule);
    int descriptor = memfd_create("schedule", 0);
    bool written = descriptor >= 0 && write(descriptor, content.bytes, content.size) == (ssize_t)content.size;
    if (!written) problem_write(problem, "--break cannot pass the schedule on: %s", strerror(errno));
    snprintf(debuggee->path, sizeof debuggee->path, "/proc/%d/fd/%d", getpid(), descriptor);
    text_free(&content);
    return written;
}

/* Returns the debuggee's exit status, or -1 with a problem. */
static int run_without_gdb(const invocation *invocation, const debuggee *debuggee, problem *problem) {
    const char *program = invocation->program.optimized;
    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        dup2(fileno(invocation->stream), STDOUT_FILENO);
        execl(program, program, DEBUGGEE_ARGUMENT, debuggee->path, debuggee->numbers, (char *)NULL);
        fprintf(stderr, "error: --break cannot start %s: %s\n", program, strerror(errno));
        _exit(EXIT_BAD_INPUT);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        problem_write(problem, "--break cannot start a process: %s", strerror(errno));
    else if (WIFSIGNALED(status))
        problem_write(problem, "--break: the run ended with the signal \"%s\"", strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    return -1;
}

/* A debuggee makes no reference run, so the status of a run that it has debugged is the one that was
 * examined. */
static bool debug(invocation *invocation, const finding *finding, uint32_t step, problem *problem) {
    debuggee debuggee;
    int64_t horizon_us = finding->result.horizon_us;
    if (!write_schedule(&debuggee, finding, problem)) return false;
    snprintf(debuggee.numbers, sizeof debuggee.numbers, "%u%c%" PRId64, step, WITHOUT_GDB, horizon_us);
    int status = the_interpreter->break_in ? run_without_gdb(invocation, &debuggee, problem) : EXIT_NEEDS_GDB;
    if (status < 0) return false;
    if (status == EXIT_BAD_INPUT) return problem_set(problem, "--break: the run ended with the error above");
    if (status != EXIT_NEEDS_GDB) {
        const verdict *verdict = &finding->result.verdict;
        invocation->runs++;
        conclude(invocation, (junit_case){"--break", verdict->status, verdict_status_names[verdict->status],
                                          verdict->message, NULL, 0});
        return true;
    }
    snprintf(debuggee.numbers, sizeof debuggee.numbers, "%u+%" PRId64, step, horizon_us);
    const char *program = finding->sanitized ? invocation->program.sanitized : invocation->program.optimized;
    execlp("gdb", "gdb", "--quiet", "-ex", "run", "-ex", "tbreak *anyorder_break_handler", "-ex", "continue",
           "--args", program, DEBUGGEE_ARGUMENT, debuggee.path, debuggee.numbers, (char *)NULL);
    return problem_set(problem, "--break cannot start gdb (Debian: gdb): %s", strerror(errno));
}

void debug_source(invocation *invocation, const source *source) {
    finding finding = {0};
    problem problem;
    uint32_t step = 0;
    if (source_examine(source, invocation, &finding)) {
        finding.sanitized |= finding.result.verdict.status == VERDICT_PASS;
        if (!find_step(&finding.result, invocation->flags.values[FLAG_BREAK], &step, &problem) ||
            !debug(invocation, &finding, step, &problem))
            conclude_error(invocation, "--break", &problem);
    }
    finding_free(&finding);
}
