/* Counts the source lines that runs go through: with llvm-cov for C and C++, or by a language host itself. */
#ifndef CAMPAIGN_PROFILER_H
#define CAMPAIGN_PROFILER_H

#include "worker/worker.h"

/* A zeroed profiler has not started. */
typedef struct profiler {
    program counting;
    worker pretester, counter;
    text scratch, lcov; /* a folder, and the file of results */
    uint64_t runs, left_out;
} profiler;

bool profiler_start(profiler *profiler, const program *program, const char *out, problem *problem);
/* False if the model has a mistake. */
bool profiler_run(profiler *profiler, const schedule *schedule, request request, problem *problem);
/* Writes the lcov file and, unless `html` is NULL, the annotated source. */
bool profiler_finish(profiler *profiler, const char *html, problem *problem);
void profiler_free(profiler *profiler);

#endif
