/* The parent's side of a worker: sends a request, waits with a deadline, and reads what is in the mailbox. */
#include "worker/worker.h"

#include "base/clock.h"
#include "schedule/order.h"
#include "sim/interpreter.h"
#include "worker/death.h"
#include "worker/sanitizer_options.h"

#include <anyorder/host.h>

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Loading and setting up may be slow on a busy machine, and a stack takes time to symbolize. */
enum { START_SECONDS = 30, LAST_WORDS_SECONDS = 20 };
/* A run that is shorter is made whole even after its deadline. */
enum { GRACE_SECONDS = 1 };

#define WORKER_OPTIONS "handle_abort=1:handle_sigill=1:hard_rss_limit_mb=4096"

typedef enum ending { ANSWERED, DIED, HUNG, OVERDUE } ending;

static void serve_in_fork(void *user) {
    const worker *worker = user;
    worker->serve(worker->program->model, worker->page.descriptor, worker->socket);
}

static void start(worker *worker) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
        fatal("cannot make a socket pair: %s", strerror(errno));
    char page[16], socket[16];
    snprintf(page, sizeof page, "%d", worker->page.descriptor);
    snprintf(socket, sizeof socket, "%d", sockets[1]);
    paths environment = {0};
    sanitizer_options_add(&environment,
                          worker->hasty ? WORKER_OPTIONS ":symbolize=0" : WORKER_OPTIONS ":symbolize=1");
    vector_push(environment.list, worker->environment.bytes);
    vector_push(environment.list, NULL);
    const char *path = worker->sanitized ? worker->program->sanitized : worker->program->optimized;
    const char *argv[] = {path, WORKER_ARGUMENT, page, socket, NULL};
    child_config config = {.argv = path ? argv : NULL,
                           .run = serve_in_fork,
                           .user = worker,
                           .environment = environment.list.items,
                           .inherited = {worker->page.descriptor, sockets[1]}};
    problem problem;
    worker->socket = sockets[1];
    if (!child_start(&worker->child, &config, &problem)) fatal("%s", problem.text);
    close(sockets[1]);
    worker->socket = sockets[0];
    worker->lacks_native_build = worker->program->native;
    paths_free(&environment);
}

static void stop(worker *worker, int signal_number, double patience_seconds) {
    worker->has_context = false;
    worker->lacks_native_build = false;
    if (!worker->child.pid) return;
    child_stop(&worker->child, signal_number, patience_seconds);
    close(worker->socket);
}

void worker_retire(worker *worker) {
    stop(worker, 0, 0);
}

void worker_dismiss(worker *worker) {
    if (worker->child.pid) shutdown(worker->socket, SHUT_WR);
    stop(worker, 0, START_SECONDS);
}

void worker_use(worker *worker, const context *context) {
    worker->context = context;
    worker->has_context = false;
    text_cut(&worker->context_text, 0);
}

mailbox *worker_mailbox(worker *worker) {
    if (!worker->page.bytes) worker->page = page_create(sizeof(mailbox) + sizeof(journal) + JOURNAL_CAPACITY);
    return worker->page.bytes;
}

static void write_request(worker *worker, request request, const faults *faults) {
    mailbox *mailbox = worker_mailbox(worker);
    if (!worker->context_text.size) {
        order_print_header(&worker->context_text, worker->context);
        order_print_inputs(&worker->context_text, worker->context);
    }
    text_cut(&worker->faults_text, 0);
    if (faults) order_print_faults(&worker->faults_text, faults);
    mailbox->request = request;
    mailbox->reference_passed = mailbox->has_loaded_code = false;
    mailbox->stops_at_loaded_code =
        worker->sanitized && (worker->program->native || worker->lacks_native_build);
    if (request.kind == REQUEST_RUN_BYTES && !worker->context->own_commands) worker->has_context = false;
    mailbox->context_size = worker->has_context ? 0 : worker->context_text.size;
    mailbox->faults_size = worker->faults_text.size;
    if (mailbox->context_size + mailbox->faults_size + request.size >= sizeof mailbox->text)
        fatal("the schedule is larger than the limit of %d MiB", MAX_FILE_SIZE >> 20);
    char *next = mempcpy(mailbox->text, text_string(&worker->context_text), mailbox->context_size);
    next = mempcpy(next, text_string(&worker->faults_text), mailbox->faults_size);
    if (request.size) memcpy(next, request.bytes, request.size);
    mailbox->phase = WORKER_STARTING;
    mailbox->completed_size = mailbox->steps = mailbox->deliveries = 0;
    verdict_clear(&mailbox->verdict);
    *mailbox_journal(mailbox) = (journal){.capacity = JOURNAL_CAPACITY};
}

static double patience_seconds(const worker *worker, const mailbox *mailbox) {
    double timeout = worker->program->timeout_seconds;
    if (mailbox->phase < WORKER_IN_REFERENCE) return MAX(timeout, START_SECONDS);
    return worker->hasty && worker->patience_seconds ? worker->patience_seconds : timeout;
}

static ending await_answer(worker *worker, double deadline) {
    const mailbox *mailbox = worker->page.bytes;
    struct pollfd sources[] = {{.fd = worker->socket, .events = POLLIN},
                               {.fd = worker->child.output, .events = POLLIN}};
    uint64_t pulse = mailbox->pulse;
    double running = 0;
    /* Time is added in small steps, so that a stopped or suspended machine is not taken for a hang. */
    for (double silent = 0, then = clock_seconds(); silent < patience_seconds(worker, mailbox);) {
        int ready = poll(sources, COUNT_OF(sources), 10);
        if (ready > 0 && sources[1].revents && !child_drain(&worker->child)) sources[1].fd = -1;
        char answer;
        if (ready > 0 && sources[0].revents)
            return recv(worker->socket, &answer, 1, 0) == 1 ? ANSWERED : DIED;
        if (!ready && child_has_ended(&worker->child)) return DIED;
        double now = clock_seconds();
        if (mailbox->phase >= WORKER_IN_REFERENCE) running += now - then;
        /* A run that has fallen silent is waited for, as it may be a hang. */
        if (deadline && running > GRACE_SECONDS &&
            (interrupted || (now > deadline && mailbox->pulse != pulse)))
            return OVERDUE;
        silent = mailbox->pulse == pulse ? silent + MIN(now - then, 0.05) : 0;
        pulse = mailbox->pulse;
        then = now;
    }
    return HUNG;
}

static void judge_death(worker *worker, ending ending, result *result) {
    const mailbox *mailbox = worker->page.bytes;
    bool wants_stack = ending == HUNG && !worker->hasty;
    stop(worker, wants_stack ? SIGABRT : 0, ending == DIED || wants_stack ? LAST_WORDS_SECONDS : 0);
    result->verdict = mailbox->verdict;
    if (result->verdict.status != VERDICT_PASS) return; /* what went wrong first stands */
    death_judge(&result->verdict, &worker->child, ending == HUNG ? patience_seconds(worker, mailbox) : 0);
    if (mailbox->phase >= WORKER_IN_REFERENCE) return;
    text message = {0};
    text_format(&message, "%s: %s\n%s",
                mailbox->phase == WORKER_STARTING ? "the model's process did not start"
                                                  : in_models_words("in a set-up or workload callback"),
                result->verdict.message, text_string(&worker->child.tail));
    verdict_set(&result->verdict, VERDICT_ERROR,
                (ao_site){ao_intern(result->verdict.file), result->verdict.line}, message.bytes);
    text_free(&message);
}

static void give_up(worker *worker, result *result) {
    stop(worker, 0, 0);
    verdict_clear(&result->verdict);
    verdict_set(&result->verdict, VERDICT_INCONCLUSIVE, (ao_site){0},
                interrupted
                    ? "the run was interrupted"
                    : "the run was still going when the time was over; if it never goes idle, set settle_us "
                      "in the contract, or else give a longer --time");
}

/* Where the user wrote the input that the verdict blames. */
static ao_site origin(const context *context, const faults *faults, const verdict *verdict) {
    size_t place = (size_t)verdict->line - 1;
    if (verdict->input == INPUT_FAULT)
        return (ao_site){context->file, faults && place < faults->count ? faults->items[place].line : 0};
    if (verdict->input == INPUT_COMMAND)
        return place < context->commands.count ? context->commands.items[place].site : (ao_site){0};
    return place < context->snapshot.count ? context->snapshot.items[place].site : (ao_site){0};
}

static void read_fired(result *result) {
    text all = {0};
    FOR_EACH(record, result->trace.records)
        if (record->kind == RECORD_FAULT) text_format(&all, "%s\n", record->text);
    problem problem;
    result->schedule.faults.count = 0;
    if (all.size && !order_parse_faults(&result->schedule.faults, all.bytes, &problem))
        verdict_set(&result->verdict, VERDICT_ERROR, (ao_site){0},
                    "the model overwrote the harness's memory; replay it in a sanitized build");
    text_free(&all);
}

static void read_completed_context(const worker *worker, result *result) {
    const mailbox *mailbox = worker->page.bytes;
    text content = {0};
    schedule completed = {0};
    problem problem;
    text_add_bytes(&content, mailbox->text, MIN(mailbox->completed_size, sizeof mailbox->text));
    bool parsed = content.size && order_parse(&completed, &content, "", &problem);
    /* Commands that were given keep their places in the user's file. */
    context_copy(&result->schedule.context,
                 parsed && !worker->context->own_commands ? &completed.context : worker->context);
    if (parsed) result->schedule.context.scenario = completed.context.scenario;
    schedule_free(&completed);
    text_free(&content);
}

static void ask_once(worker *worker, request request, const faults *faults, result *result) {
    write_request(worker, request, faults);
    mailbox *mailbox = worker->page.bytes;
    if (!worker->child.pid) start(worker);
    text_cut(&worker->child.tail, 0);
    ending ending =
        send(worker->socket, "?", 1, MSG_NOSIGNAL) == 1 ? await_answer(worker, request.deadline) : DIED;
    result->verdict = mailbox->verdict;
    worker->has_context =
        mailbox->phase >= WORKER_IN_REFERENCE &&
        (request.kind == REQUEST_RUN || request.kind == REQUEST_SWEEP || request.kind == REQUEST_SHORTEN ||
         (request.kind == REQUEST_RUN_BYTES && worker->context->own_commands));
    result->was_given_up = ending == OVERDUE;
    if (result->was_given_up)
        give_up(worker, result);
    else if (ending != ANSWERED)
        judge_death(worker, ending, result);
    text_cut(&result->output, 0);
    text_add(&result->output, text_string(&worker->child.tail));
    trace_read(&result->trace, mailbox_journal(mailbox));
    result->steps = mailbox->steps;
    result->deliveries = mailbox->deliveries;
    result->horizon_us = mailbox->horizon_us;
    result->reference_passed = mailbox->reference_passed;
    if (ending != ANSWERED) death_place_in_trace(&result->verdict, &result->trace, &result->steps);
    read_fired(result);
    if (request.wants_context) read_completed_context(worker, result);
    if (!result->verdict.input) return;
    ao_site site = origin(worker->context, faults, &result->verdict);
    snprintf(result->verdict.file, sizeof result->verdict.file, "%s", site.file ? site.file : "");
    result->verdict.line = *result->verdict.file ? site.line : 0;
}

void worker_ask(worker *worker, request request, const faults *faults, result *result) {
    ask_once(worker, request, faults, result);
    const mailbox *mailbox = worker->page.bytes;
    if (mailbox->has_loaded_code && worker->program->native) program_use_native_builds();
    if (mailbox->has_loaded_code && mailbox->stops_at_loaded_code) {
        worker_retire(worker);
        ask_once(worker, request, faults, result);
    }
    if (worker->child.pid || result->was_given_up || mailbox->phase != WORKER_IN_REFERENCE) return;
    /* The reference run died, and it keeps no trace: so make it again as the run itself. */
    const context *given = worker->context;
    verdict first = result->verdict;
    if (request.wants_context) worker_use(worker, &result->schedule.context);
    ask_once(
        worker,
        (struct request){.kind = REQUEST_RUN_ALONE, .level = request.level, .horizon_us = result->horizon_us},
        NULL, result);
    if (result->verdict.status == VERDICT_PASS) {
        result->verdict = first;
        worker_retire(worker); /* the verdict is a dead process's, and callers tell so by this */
    }
    result->reference_passed = false;
    worker_use(worker, given);
}

void worker_free(worker *worker) {
    worker_retire(worker);
    child_free(&worker->child);
    page_free(&worker->page);
    text_free(&worker->context_text);
    text_free(&worker->faults_text);
    text_free(&worker->environment);
}
