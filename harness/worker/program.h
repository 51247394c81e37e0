/* The executables that one model is built into. They lie side by side. */
#ifndef WORKER_PROGRAM_H
#define WORKER_PROGRAM_H

#include "base/memory.h"

#include <anyorder.h>

typedef struct program {
    const ao_model *model;
    const char *called;    /* how the user named the tool, for commands that they can paste */
    const char *optimized; /* NULL makes a worker a fork of this process */
    const char *sanitized; /* the optimized one if there is none */
    const char *libfuzzer, *afl, *afl_mutator, *coverage; /* NULL if not built */
    double timeout_seconds;                               /* after which a handler has hung */
    /* A language's tool has no sanitizers, but may have a second set of builds that do, for models that load
     * compiled code. This is their common start, until they are in use. */
    const char *native;
    arena arena;
} program;

enum { DEFAULT_TIMEOUT_SECONDS = 5 };

void program_locate(program *program, const ao_model *model, const char *called);
/* Makes the program that was located last use its builds for compiled code. */
void program_use_native_builds(void);

bool program_is_sanitized(void); /* this very process */

#endif
