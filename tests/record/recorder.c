/* Prints the verdict, the digest and the fired faults of runs, one run to a line.
 * Usage: recorder TOOL MODEL RULES [FILE...], where no files mean the seeded byte strings. */
#include "base/file.h"
#include "schedule/order.h"
#include "worker/worker.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { STRINGS = 1000, RECORD_SIZE = 12, LONGEST = 40 * RECORD_SIZE };

/* Its own, so that no change to the harness can change the strings. */
static uint8_t next_byte(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint8_t)(*state >> 56);
}

/* Any bytes at all. Few of those would have noise from the start, so every other string is given some. */
static size_t make_string(uint8_t *bytes, int number) {
    uint64_t state = (uint64_t)number;
    for (int at = 0; at < LONGEST; at++) bytes[at] = next_byte(&state);
    size_t size = (size_t)next_byte(&state) * (number % 4 < 2 ? LONGEST : LONGEST / 8) / 256;
    if (number % 2) return size;
    bytes[0] = (uint8_t)(1 + 14 * (bytes[0] % 18));
    memset(bytes + 4, 0, 4);
    return MAX(size, RECORD_SIZE);
}

static void record_run(worker *worker, const char *name, const schedule *schedule, request request) {
    static result result;
    const verdict *verdict = &result.verdict;
    text line = {0};
    worker_use(worker, &schedule->context);
    worker_ask(worker, request, &schedule->faults, &result);
    text_format(&line, "%s %s", name, verdict_status_names[verdict->status]);
    if (verdict->status == VERDICT_FAIL)
        text_format(&line, " %s %s", failure_kind_names[verdict->kind], verdict->property);
    if (verdict->has_digest) text_format(&line, " %016" PRIx64, verdict->digest);
    /* The first release gave an outage that ended early the length that it began with. */
    FOR_EACH(record, result.trace.records)
        if (record->kind == RECORD_FAULT)
            text_format(&line, "; %s",
                        *record->before && fault_kind_is_outage(record->detail) ? record->before
                                                                                : record->text);
    puts(line.bytes);
    text_free(&line);
}

static void record_file(worker *worker, const schedule *base, const char *path) {
    text content = {0};
    schedule given = {0};
    problem problem;
    bool is_schedule = strstr(path, ".order");
    if (!file_read(path, &content, &problem) ||
        (is_schedule && !order_parse(&given, &content, path, &problem)))
        fatal("%s", problem.text);
    request bytes = {REQUEST_RUN_BYTES, .bytes = content.bytes, .size = content.size};
    record_run(worker, path, is_schedule ? &given : base, is_schedule ? (request){0} : bytes);
    schedule_free(&given);
    text_free(&content);
}

int main(int argc, char **argv) {
    if (argc < 4) fatal("usage: recorder TOOL MODEL RULES [FILE...]");
    program program = {.optimized = argv[1], .timeout_seconds = 60};
    worker worker = {.program = &program, .hasty = true};
    schedule base = {.context = {.model = name_of(argv[2]), .rules = (unsigned)strtoul(argv[3], NULL, 10)}};
    for (int at = 4; at < argc; at++) record_file(&worker, &base, argv[at]);
    for (int number = 0; argc == 4 && number < STRINGS; number++) {
        uint8_t bytes[LONGEST];
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        record_run(&worker, name, &base,
                   (request){REQUEST_RUN_BYTES, .bytes = bytes, .size = make_string(bytes, number)});
    }
    worker_free(&worker);
    return 0;
}
