/* What a worker can tell besides a verdict. Each adds an answer to the runner's journal. */
#ifndef WORKER_ANSWER_H
#define WORKER_ANSWER_H

#include "check/trial.h"

/* "world": its nodes, contract and checks as JSON. */
void answer_with_world(trial *trial);
/* "log": makes the run, and writes it as a command log with checkpoints. */
void answer_with_log(trial *trial, const faults *faults, const char *file);
/* "snapshot": every committed key after the run, as lines of a command log. */
void answer_with_snapshot(trial *trial);

#endif
