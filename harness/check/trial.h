/* A trial is a context made ready to run: its world, its commands, and its reference run. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "check/fields.h"
#include "check/tally.h"
#include "check/timeline.h"
#include "check/waiting.h"
#include "sim/tracing.h"

/* Keeps a model's worlds, one for each scenario. Set the first three members and zero the rest. */
typedef struct runner {
    const ao_model *model;
    verdict *verdict;
    tally *tally;        /* may be NULL */
    monitor monitor;     /* for the next run */
    bool is_repeating;   /* the next run has been counted already */
    int64_t *horizon_us; /* is told that of each run as it begins; may be NULL */
    timeline timeline;   /* of the latest reference run */
    VECTOR(ao_world *) worlds;
    uint64_t settings_hash;
} runner;

typedef struct reference {
    bool passed;
    uint64_t digest;
    name_id outcome;
    const field **fields; /* by node index */
    uint32_t points[POINT_KINDS], choices[MAX_FAULT_KINDS];
    uint64_t timer_octaves;
    census census;
    usual_waits waits;
    bool is_skipped;
    const step *steps; /* its first ones */
    size_t step_count;
} reference;

/* A zeroed trial is empty. It lasts until its runner is given other options. */
typedef struct trial {
    runner *runner;
    ao_world *world;
    context context;
    int64_t horizon_us;
    reference reference;
    uint64_t *runs; /* the counter of its scenario, for a search */
    arena arena;
} trial;

/* The world for the context's scenario and options. NULL comes with an error in the runner's verdict. */
ao_world *runner_world(runner *runner, context *context);
void runner_free(runner *runner);

/* Completes `trial->context`, which the caller has filled. False comes with an error in the runner's verdict.
 */
bool trial_prepare(trial *trial, runner *runner);
/* Runs it with no faults and no trace, settles its horizon, and remembers the result. Every prepared trial
 * needs this once. */
void trial_run_reference(trial *trial);
/* Or this, for runs that are compared with nothing. The horizon is what that has given elsewhere. */
void trial_skip_reference(trial *trial, int64_t horizon_us);

/* Between these two, the caller may give faults and advance the world. */
void trial_begin(trial *trial);
/* Runs to the end and makes the final checks. If that passes though the reference run did not, the reference
 * run is made again instead, so that the verdict, the fired faults and the trace are its. */
void trial_finish(trial *trial);
void trial_finish_with(trial *trial, chooser chooser);
/* Both, with the given faults. `file` is where they were read from. */
void trial_run(trial *trial, const faults *faults, const char *file);
void trial_free(trial *trial);

/* Equal for two runs that went alike, if both were monitored with `fingerprint`. */
uint64_t run_signature(const ao_world *world);

#endif
