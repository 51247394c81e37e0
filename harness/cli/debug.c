/* `--break`: runs a schedule under gdb, and stops in the handler of one step. */
#include "campaign/findings.h"
#include "check/trial.h"
#include "cli/subcommands.h"
#include "schedule/order.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* gdb reads this by name. */
void (*volatile anyorder_break_handler)(void);
static uint32_t wanted_step;

static void stop_at_wanted_step(ao_world *world, const event_id *event, void (*handler)(void)) {
    (void)event;
    if (world->run.steps != wanted_step) return;
    anyorder_break_handler = handler;
    raise(SIGTRAP);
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
    if (trial_prepare(&trial, &runner)) {
        trial_skip_reference(&trial, strtoll(horizon, NULL, 10));
        trial_run(&trial, &schedule.faults, schedule_path);
    }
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

static void become_gdb(const invocation *invocation, const finding *finding, uint32_t step,
                       problem *problem) {
    text content = {0};
    order_print(&content, &finding->result.schedule);
    int descriptor = memfd_create("schedule", 0);
    if (descriptor >= 0 && write(descriptor, content.bytes, content.size) == (ssize_t)content.size) {
        char path[64], numbers[48];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), descriptor);
        snprintf(numbers, sizeof numbers, "%u+%" PRId64, step, finding->result.horizon_us);
        const char *program =
            finding->sanitized ? invocation->program.sanitized : invocation->program.optimized;
        execlp("gdb", "gdb", "--quiet", "-ex", "run", "-ex", "tbreak *anyorder_break_handler", "-ex",
               "continue", "--args", program, DEBUGGEE_ARGUMENT, path, numbers, (char *)NULL);
    }
    problem_write(problem, "--break cannot start gdb (Debian: gdb): %s", strerror(errno));
    text_free(&content);
}

void debug_source(invocation *invocation, const source *source) {
    finding finding = {0};
    problem problem;
    uint32_t step = 0;
    if (source_examine(source, invocation, &finding)) {
        finding.sanitized |= finding.result.verdict.status == VERDICT_PASS;
        if (find_step(&finding.result, invocation->flags.values[FLAG_BREAK], &step, &problem))
            become_gdb(invocation, &finding, step, &problem);
        conclude_error(invocation, "--break", &problem);
    }
    finding_free(&finding);
}
