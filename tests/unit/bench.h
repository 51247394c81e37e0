/* Runs tiny models inside the test's own process. */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include "check/result.h"
#include "check/trial.h"
#include "search/input.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_contains(whole, part) assert_contains_at(whole, part, __FILE__, __LINE__)
void assert_contains_at(const char *whole, const char *part, const char *file, int line);

typedef struct bench {
    ao_model model;
    verdict verdict;
    runner runner;
    trial trial;
    trace trace;
    text fired;
    bool is_unaudited; /* so that a run with no trace takes the short ways */
} bench;

/* Each of these replaces the one bench, and fails the test if the lines do not parse. */
/* Prepares a model, with `lines` of an `.order` file after its header. */
bench *bench_open(void (*setup)(ao_world *world), const char *lines);
/* The same, and runs the faults among the lines with a full trace. */
bench *bench_run(void (*setup)(ao_world *world), const char *lines);
/* Tries seeded inputs until one does not pass. The bench has that verdict, or a pass. */
bench *bench_search(void (*setup)(ao_world *world), const char *lines, unsigned runs);

void bench_run_input(bench *bench, const input *input, trace_level level);
void bench_run_faults(bench *bench, const faults *faults, trace_level level);

/* A handler's notes since the run began, with a blank between them. */
void note(const char *format, ...) PRINTF(1, 2);
const char *notes(void);
/* bench_run(), and then the notes if it passed, or else the verdict's message. */
const char *notes_of_run(void (*setup)(ao_world *world), const char *lines);
/* Why the first stale fault of the last run is so, or "". */
const char *first_stale_reason(void);
/* Notes "TYPE@TIME". */
void note_event(ao_node *node, const ao_message *message);

#endif
