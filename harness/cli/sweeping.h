/* What the two kinds of sweep share. */
#ifndef CLI_SWEEPING_H
#define CLI_SWEEPING_H

#include "cli/progress.h"
#include "cli/source.h"
#include "worker/worker.h"

typedef struct sweeping {
    invocation *invocation;
    source source;
    worker worker;
    sweep *state;
    summary *summary;
    progress_line line;
    double started, seconds; /* 0 seconds for no limit */
    result result;           /* of the last run */
    schedule failing;        /* the first that failed, if the summary counts one */
    bool is_cut_short;
} sweeping;

/* Starts on `state->request`, in the source's context. */
void sweeping_start(sweeping *sweeping);
/* Makes more runs. False once there are none left, the budget is spent, or there is an error, which is
 * concluded here. */
bool sweeping_continue(sweeping *sweeping);

/* Each adds what was covered to the text and to the JSON. */
void sweep_faults(sweeping *sweeping, text *covered);
void sweep_orders(sweeping *sweeping, text *covered);

#endif
