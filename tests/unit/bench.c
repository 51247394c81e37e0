/* Runs tiny models inside the test's own process. */
#include "bench.h"

#include "sim/record_text.h"

#include "schedule/order.h"
#include "search/mutate.h"
#include "search/plan.h"

#include <string.h>

enum { JOURNAL_SIZE = 16 << 20 };

static bench the_bench;
static faults given;
static journal *the_journal;
static text the_notes;

void assert_contains_at(const char *whole, const char *part, const char *file, int line) {
    if (strstr(whole, part)) return;
    print_error("\"%s\" lacks \"%s\"\n", whole, part);
    _fail(file, line);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (the_notes.size) text_add(&the_notes, " ");
    text_vformat(&the_notes, format, arguments);
    va_end(arguments);
}

const char *notes(void) {
    return text_string(&the_notes);
}

void note_event(ao_node *node, const ao_message *message) {
    (void)node;
    note("%s@", message->type);
    text_add_duration(&the_notes, ao_now());
}

bench *bench_open(void (*setup)(ao_world *world), const char *lines) {
    static const ao_option options[] = {{.name = "bug"}, {.name = "case"}, {0}};
    bench *bench = &the_bench;
    runner_free(&bench->runner);
    trial_free(&bench->trial);
    vector_free(given);
    bench->model = (ao_model){.name = "tiny", .setup = setup, .options = options};
    bench->runner = (runner){.model = &bench->model, .verdict = &bench->verdict};
    text content = {0};
    schedule parsed = {0};
    problem problem;
    text_format(&content, "anyorder 1\nmodel tiny\n%s", lines);
    if (!order_parse(&parsed, &content, "test.order", &problem)) fail_msg("%s", problem.text);
    text_free(&content);
    bench->trial = (trial){.context = parsed.context};
    given = parsed.faults;
    if (trial_prepare(&bench->trial, &bench->runner)) trial_run_reference(&bench->trial);
    return bench;
}

static void begin(bench *bench, trace_level level) {
    if (!the_journal) the_journal = memory_zeroed(sizeof *the_journal + JOURNAL_SIZE);
    *the_journal = (journal){.capacity = JOURNAL_SIZE};
    bench->runner.monitor = (monitor){.level = level, .journal = the_journal, .audit = !bench->is_unaudited};
    text_cut(&the_notes, 0);
}

static void end(bench *bench) {
    trace_read(&bench->trace, the_journal);
    text_cut(&bench->fired, 0);
    FOR_EACH(fault, bench->trial.world->faults->fired) {
        fault_print(&bench->fired, fault, false);
        text_add(&bench->fired, "\n");
    }
}

void bench_run_faults(bench *bench, const faults *faults, trace_level level) {
    begin(bench, level);
    trial_run(&bench->trial, faults, "test.order");
    end(bench);
}

void bench_run_input(bench *bench, const input *input, trace_level level) {
    begin(bench, level);
    plan_run(&bench->trial, &given, "test.order", input);
    end(bench);
}

bench *bench_run(void (*setup)(ao_world *world), const char *lines) {
    bench *bench = bench_open(setup, lines);
    if (bench->verdict.status != VERDICT_ERROR) bench_run_faults(bench, &given, TRACE_FULL);
    return bench;
}

bench *bench_search(void (*setup)(ao_world *world), const char *lines, unsigned runs) {
    bench *bench = bench_open(setup, lines);
    uint64_t random = 1, fired = 0;
    for (unsigned run = 0; run < runs && bench->verdict.status == VERDICT_PASS; run++) {
        input input = {0};
        input_add_faults(&input, STRATEGY_PORTFOLIO, &random);
        bench_run_input(bench, &input, TRACE_OFF);
        fired += bench->trial.world->faults->fired.count;
    }
    if (bench->verdict.status == VERDICT_PASS) assert_true(fired > runs / 10);
    return bench;
}

const char *notes_of_run(void (*setup)(ao_world *world), const char *lines) {
    const bench *bench = bench_run(setup, lines);
    return bench->verdict.status == VERDICT_PASS ? notes() : bench->verdict.message;
}

const char *first_stale_reason(void) {
    static text reason;
    text_cut(&reason, 0);
    FOR_EACH(record, the_bench.trace.records)
        if (record->kind == RECORD_STALE && !reason.size) record_print(&reason, record);
    return text_string(&reason);
}
