/* Starts and stops the process of one engine. */
#ifndef CAMPAIGN_ENGINE_H
#define CAMPAIGN_ENGINE_H

#include "search/station.h"
#include "worker/child.h"
#include "worker/program.h"

typedef enum engine_kind { ENGINE_LIBFUZZER, ENGINE_AFL, ENGINE_RANDOM, ENGINE_KINDS } engine_kind;
extern const char *const engine_names[ENGINE_KINDS + 1]; /* ends with NULL */

typedef struct job {
    engine_kind engine;
    unsigned number, starts;
    page page;
    station *station;
    child child;
    uint64_t last_run;     /* that it was seen in */
    double silent_seconds; /* since then */
    double patience_seconds;
} job;

bool engine_is_available(const program *program, engine_kind engine, problem *problem);
/* `folder` is where engines keep their inputs. */
bool job_start(job *job, const program *program, const char *folder, problem *problem);
void job_stop(job *job);

#endif
