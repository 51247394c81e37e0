/* What a worker can tell besides a verdict. Each adds an answer to the runner's journal. */
#ifndef WORKER_ANSWER_H
#define WORKER_ANSWER_H

#include "check/trial.h"

void answer_with_world(trial *trial); /* and with its optional commands */
void answer_with_contract(trial *trial);
/* Makes the run too. */
void answer_with_log(trial *trial, const faults *faults);
void answer_with_snapshot(trial *trial);
void answer_with_no_ops(trial *trial); /* of the run that has just ended */

#endif
