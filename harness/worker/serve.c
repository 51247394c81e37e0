/* The child's side of a worker: reads a request from the desk, and runs it. */
#include "worker/serve.h"

#include "schedule/order.h"
#include "worker/answer.h"
#include "worker/child.h"
#include "worker/desk.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct server {
    desk *desk;
    searcher searcher;
    stage stage;
    trial trial;
    faults faults;
    text bytes, scratch;
} server;

static desk *own_desk;

static void report_fatal(const char *message) {
    if (own_desk->verdict.status != VERDICT_PASS) return;
    snprintf(own_desk->verdict.message, sizeof own_desk->verdict.message, "%s", message);
    own_desk->verdict.status = VERDICT_ERROR;
}

static const char *take_text(text *into, const char *from, size_t size) {
    text_cut(into, 0);
    text_add_bytes(into, from, size);
    return from + size;
}

static void read_request(server *server) {
    const desk *desk = server->desk;
    problem problem;
    const char *next = take_text(&server->scratch, desk->text, desk->context_size);
    if (desk->context_size) {
        context_empty(&server->trial.context);
        schedule parsed = {.context = server->trial.context};
        if (!order_parse(&parsed, &server->scratch, REQUEST_CONTEXT, &problem)) fatal("%s", problem.text);
        server->trial.context = parsed.context;
    }
    next = take_text(&server->scratch, next, desk->faults_size);
    server->faults.count = 0;
    if (!order_parse_faults(&server->faults, server->scratch.bytes, &problem)) fatal("%s", problem.text);
    take_text(&server->bytes, next, desk->request.size);
}

static void write_completed_context(server *server) {
    text_cut(&server->scratch, 0);
    order_print_header(&server->scratch, &server->trial.context);
    order_print_inputs(&server->scratch, &server->trial.context);
    if (server->scratch.size >= sizeof server->desk->text)
        fatal("the commands take more than the limit of %d MiB", MAX_FILE_SIZE >> 20);
    memcpy(server->desk->text, text_string(&server->scratch), server->scratch.size);
    server->desk->completed_size = server->scratch.size;
}

extern uint8_t __start___sancov_cntrs[] __attribute__((weak)), __stop___sancov_cntrs[] __attribute__((weak));

/* Moves the edges that have been hit since the last call. */
static void take_edges(uint8_t *coverage) {
    size_t count = (uintptr_t)__stop___sancov_cntrs - (uintptr_t)__start___sancov_cntrs;
    for (size_t at = 0; at < count; at++) {
        coverage[FEATURE_COUNT + at % (COVERAGE_PLACES - FEATURE_COUNT)] |= __start___sancov_cntrs[at];
        __start___sancov_cntrs[at] = 0;
    }
}

static void run(server *server) {
    desk *desk = server->desk;
    trial *trial = &server->trial;
    desk->phase = WORKER_IN_REFERENCE;
    if (desk->request.kind == REQUEST_RUN_ALONE)
        trial_skip_reference(trial);
    else if (desk->context_size)
        trial_run_reference(trial);
    fflush(stdout);
    verdict_clear(&desk->verdict);
    desk->reference_passed = trial->reference.passed;
    if (desk->request.wants_coverage) {
        take_edges(desk->coverage);
        server->stage.watch.features = memset(desk->coverage, 0, sizeof desk->coverage);
    }
    desk->phase = WORKER_RUNNING;
    if (desk->request.kind == REQUEST_RUN_BYTES)
        server->searcher.run(trial, &server->faults, REQUEST_FAULTS, server->bytes.bytes, server->bytes.size);
    else if (desk->request.kind == REQUEST_SWEEP)
        server->searcher.sweep(trial, desk->board);
    else if (desk->request.wants_log)
        answer_with_log(trial, &server->faults, REQUEST_FAULTS);
    else
        trial_run(trial, &server->faults, REQUEST_FAULTS);
    if (desk->request.wants_coverage) take_edges(desk->coverage);
    if (desk->request.wants_snapshot) answer_with_snapshot(trial);
    desk->steps = trial->world->run.steps;
    desk->deliveries = trial->world->run.deliveries;
    desk->horizon_us = trial->world->run.horizon_us;
}

static void serve_request(server *server) {
    desk *desk = server->desk;
    desk->phase = WORKER_SETTING_UP;
    read_request(server);
    server->stage.watch = (watch){.level = MAX(desk->request.level, TRACE_FAULTS),
                                  .journal = desk_journal(desk),
                                  .pulse = &desk->pulse};
    if (desk->request.kind == REQUEST_RUN_BYTES)
        server->searcher.choose_context(server->stage.model, server->bytes.bytes, server->bytes.size,
                                        &server->trial.context);
    if (desk->context_size && !trial_prepare(&server->trial, &server->stage)) return;
    if (desk->request.wants_context) write_completed_context(server);
    if (desk->request.kind == REQUEST_DESCRIBE)
        answer_with_world(&server->trial);
    else
        run(server);
}

void worker_serve(const ao_model *model, searcher searcher, int desk_descriptor, int socket) {
    own_desk = page_open(desk_descriptor).bytes;
    fatal_listen(report_fatal);
    limit_own_memory();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    static server server;
    server =
        (struct server){.desk = own_desk,
                        .searcher = searcher,
                        .stage = {.model = model, .verdict = &own_desk->verdict, .tally = &own_desk->tally}};
    for (char signal; read(socket, &signal, 1) == 1;) {
        serve_request(&server);
        fflush(stdout);
        if (write(socket, "!", 1) != 1) break;
    }
    exit(0);
}
