/* Runs a schedule or an input in fresh processes, with a full trace, and tests that it goes the same way
 * twice. */
#ifndef SEARCH_EXAMINE_H
#define SEARCH_EXAMINE_H

#include "worker/worker.h"

/* A worker for the program, in its sanitized build or its optimized one. */
worker worker_for(const program *program, bool sanitized);

/* The result has the completed context. If two runs differ, its verdict is `nondeterministic`. */
void examine(const program *program, bool sanitized, const schedule *schedule, request request,
             result *result);

#endif
