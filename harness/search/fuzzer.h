/* Runs one input after another inside an engine's process. */
#ifndef SEARCH_FUZZER_H
#define SEARCH_FUZZER_H

#include "check/trial.h"
#include "search/engine_page.h"

enum { CACHED_TRIALS = 1024 };

/* What a guided engine lends the fuzzer. */
typedef struct guide {
    uint8_t *features; /* FEATURE_COUNT of them */
    /* Clears the model's coverage, so that an input's does not depend on which reference runs were cached. */
    void (*forget_coverage)(void);
} guide;

/* Of the commands that a scenario was last given. */
typedef struct command_hash {
    const ao_scenario *scenario;
    uint64_t hash;
} command_hash;

typedef struct fuzzer {
    engine_page *shared;
    guide guide;
    schedule base;
    runner runner;
    trial *trials[CACHED_TRIALS];
    uint64_t keys[CACHED_TRIALS];
    size_t scenario_count;
    const trial *last;
    step_notes notes; /* for the next run, if any */
    bool has_covered; /* some input has not failed */
    command_hash command_hashes[64];
} fuzzer;

/* The engine page's base schedule must be one that the model accepts. */
fuzzer *fuzzer_create(const ao_model *model, engine_page *shared, guide guide);
/* Runs the input, leaving its verdict in the engine page's `current`. One that does not pass is posted. False
 * once there is no more to do. */
bool fuzzer_run(fuzzer *fuzzer, const void *bytes, size_t size);
void fuzzer_free(fuzzer *fuzzer);

#endif
