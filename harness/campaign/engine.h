/* Starts and stops the process of one engine. */
#ifndef CAMPAIGN_ENGINE_H
#define CAMPAIGN_ENGINE_H

#include "search/engine_page.h"
#include "worker/child.h"
#include "worker/program.h"

typedef enum engine_kind {
    ENGINE_LIBFUZZER,
    ENGINE_AFL,
    ENGINE_RANDOM,
    ENGINE_MIXED,
    ENGINE_KINDS
} engine_kind;
extern const char *const engine_names[ENGINE_KINDS + 1]; /* ends with NULL */

typedef struct job {
    engine_kind engine;
    unsigned number, starts;
    page page;
    engine_page *shared;
    child child;
    uint64_t counted[MAX_SUSPECT_GROUPS]; /* of each suspect group, so far */
    uint8_t copies_shrunk[MAX_SUSPECT_GROUPS];
    size_t shared_inputs;
    unsigned unexplained_deaths;
    uint64_t first_run;                 /* of its present process */
    uint64_t last_run, last_pulse;      /* when it was last looked at */
    double run_seconds, silent_seconds; /* since each of those changed */
    double patience_seconds;
    /* The mixed engine has a partner: libFuzzer, or else the random engine in the sanitized build. See
     * turns.c. */
    struct job *partner;
    bool is_waiting; /* for its turn */
    unsigned share;
    uint64_t turn_first_run;
    double turn_seconds; /* left */
    suspect *doubt;
} job;

bool engine_is_available(const program *program, engine_kind engine, problem *problem);
/* `inputs` is the folder that engines share, and `scratch` one for what else they write. */
bool job_start(job *job, const program *program, const char *inputs, const char *scratch, problem *problem);
/* Names the folder where the engine keeps new inputs, unless that is the shared one. */
void job_print_own_inputs(text *out, const job *job, const char *scratch);
void job_stop(job *job);

#endif
