/* The child's side of a worker: reads a request from the mailbox, and runs it. */
#include "worker/serve.h"

#include "schedule/order.h"
#include "sim/link.h"
#include "sim/loaded_code.h"
#include "worker/answer.h"
#include "worker/child.h"
#include "worker/mailbox.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct server {
    mailbox *mailbox;
    searcher searcher;
    runner runner;
    trial trial;
    faults faults;
    text bytes, scratch;
} server;

static mailbox *own_mailbox;

static void report_fatal(const char *message) {
    if (own_mailbox->verdict.status != VERDICT_PASS) return;
    snprintf(own_mailbox->verdict.message, sizeof own_mailbox->verdict.message, "%s", message);
    own_mailbox->verdict.status = VERDICT_ERROR;
}

static const char *take_text(text *into, const char *from, size_t size) {
    text_cut(into, 0);
    text_add_bytes(into, from, size);
    return from + size;
}

/* Only the parent knows where the user wrote them. */
static void number_inputs(context *context) {
    for (size_t at = 0; at < context->commands.count; at++)
        context->commands.items[at].site = input_site(INPUT_COMMAND, at);
    for (size_t at = 0; at < context->snapshot.count; at++)
        context->snapshot.items[at].site = input_site(INPUT_STORED, at);
}

static void read_request(server *server) {
    const mailbox *mailbox = server->mailbox;
    problem problem;
    const char *next = take_text(&server->scratch, mailbox->text, mailbox->context_size);
    if (mailbox->context_size) {
        context_empty(&server->trial.context);
        schedule parsed = {.context = server->trial.context};
        if (!order_parse(&parsed, &server->scratch, "the request", &problem)) fatal("%s", problem.text);
        server->trial.context = parsed.context;
        number_inputs(&server->trial.context);
    }
    next = take_text(&server->scratch, next, mailbox->faults_size);
    server->faults.count = 0;
    if (!order_parse_faults(&server->faults, server->scratch.bytes, &problem)) fatal("%s", problem.text);
    for (size_t at = 0; at < server->faults.count; at++)
        server->faults.items[at].line = input_site(INPUT_FAULT, at).line;
    take_text(&server->bytes, next, mailbox->request.size);
}

static void write_completed_context(server *server) {
    text_cut(&server->scratch, 0);
    order_print_header(&server->scratch, &server->trial.context);
    order_print_inputs(&server->scratch, &server->trial.context);
    if (server->scratch.size >= sizeof server->mailbox->text)
        fatal("the commands take more than the limit of %d MiB", MAX_FILE_SIZE >> 20);
    memcpy(server->mailbox->text, text_string(&server->scratch), server->scratch.size);
    server->mailbox->completed_size = server->scratch.size;
}

extern uint8_t __start___sancov_cntrs[] __attribute__((weak)), __stop___sancov_cntrs[] __attribute__((weak));

/* Moves the edges that have been hit since the last call. */
static void take_edges(uint8_t *coverage) {
    size_t count = (uintptr_t)__stop___sancov_cntrs - (uintptr_t)__start___sancov_cntrs;
    for (size_t at = 0; at < count; at++) {
        coverage[FEATURE_COUNT + at % (COVERAGE_PLACES - FEATURE_COUNT)] |= __start___sancov_cntrs[at];
        __start___sancov_cntrs[at] = 0;
    }
    anyorder_take_loaded_edges(coverage + FEATURE_COUNT, COVERAGE_PLACES - FEATURE_COUNT);
}

static void run(server *server) {
    mailbox *mailbox = server->mailbox;
    trial *trial = &server->trial;
    const char *faults_file = input_site(INPUT_FAULT, 0).file;
    mailbox->phase = WORKER_IN_REFERENCE;
    if (mailbox->request.kind == REQUEST_RUN_ALONE)
        trial_skip_reference(trial, mailbox->request.horizon_us);
    else if (mailbox->context_size)
        trial_run_reference(trial);
    fflush(stdout);
    verdict_clear(&mailbox->verdict);
    mailbox->reference_passed = trial->reference.passed;
    if (mailbox->request.wants_coverage) {
        take_edges(mailbox->coverage);
        server->runner.monitor.features = memset(mailbox->coverage, 0, sizeof mailbox->coverage);
    }
    mailbox->phase = WORKER_RUNNING;
    if (mailbox->request.kind == REQUEST_RUN_BYTES)
        server->searcher.run(trial, &server->faults, faults_file, server->bytes.bytes, server->bytes.size);
    else if (mailbox->request.kind == REQUEST_SWEEP)
        server->searcher.sweep(trial, mailbox->searcher_state);
    else if (mailbox->request.kind == REQUEST_SHORTEN)
        server->searcher.shorten(trial, &server->faults, mailbox->searcher_state);
    else if (mailbox->request.kind == REQUEST_CONTRACT)
        answer_with_contract(trial);
    else if (mailbox->request.wants_log)
        answer_with_log(trial, &server->faults);
    else
        trial_run(trial, &server->faults, faults_file);
    if (mailbox->request.wants_coverage) take_edges(mailbox->coverage);
    if (mailbox->request.wants_snapshot) answer_with_snapshot(trial);
    if (mailbox->request.level >= TRACE_FULL) answer_with_no_ops(trial);
    mailbox->steps = trial->world->run.steps;
    mailbox->deliveries = trial->world->run.deliveries;
}

static void serve_request(server *server) {
    mailbox *mailbox = server->mailbox;
    mailbox->phase = WORKER_SETTING_UP;
    read_request(server);
    server->runner.monitor = (monitor){.level = MAX(mailbox->request.level, TRACE_FAULTS),
                                       .journal = mailbox_journal(mailbox),
                                       .audit = true,
                                       .pulse = &mailbox->pulse};
    if (mailbox->request.kind == REQUEST_RUN_BYTES)
        server->searcher.choose_context(server->runner.model, server->bytes.bytes, server->bytes.size,
                                        &server->trial.context);
    bool is_prepared = !mailbox->context_size || trial_prepare(&server->trial, &server->runner);
    mailbox->has_loaded_code = anyorder_has_loaded_code();
    if (!is_prepared || (mailbox->has_loaded_code && mailbox->stops_at_loaded_code)) return;
    if (mailbox->request.wants_context) write_completed_context(server);
    if (mailbox->request.kind == REQUEST_DESCRIBE)
        answer_with_world(&server->trial);
    else
        run(server);
}

void worker_serve(const ao_model *model, searcher searcher, int mailbox_descriptor, int socket) {
    own_mailbox = page_open(mailbox_descriptor).bytes;
    fatal_listen(report_fatal);
    limit_own_memory();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    static server server;
    server = (struct server){.mailbox = own_mailbox,
                             .searcher = searcher,
                             .runner = {.model = model,
                                        .verdict = &own_mailbox->verdict,
                                        .tally = &own_mailbox->tally,
                                        .horizon_us = &own_mailbox->horizon_us}};
    for (char signal; read(socket, &signal, 1) == 1;) {
        serve_request(&server);
        fflush(stdout);
        if (write(socket, "!", 1) != 1) break;
    }
    exit(0);
}
