/* Where a contract, as it came out, tests less than it seems to. */
#ifndef CHECK_WARNINGS_H
#define CHECK_WARNINGS_H

#include "check/trial.h"

/* A list of objects with `kind`, `source` and `message`. Call it right after trial_run_reference(). */
json_t *warnings_to_json(trial *trial);

#endif
