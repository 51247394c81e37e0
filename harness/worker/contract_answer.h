/* A scenario's fault contract as it came out. */
#ifndef WORKER_CONTRACT_ANSWER_H
#define WORKER_CONTRACT_ANSWER_H

#include "check/trial.h"

/* One of `contracts` in docs/formats.md, with its warnings. Call it right after trial_run_reference(). */
json_t *contract_to_json(trial *trial);

#endif
