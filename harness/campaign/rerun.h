/* Runs one failing schedule again and again with other faults, in a process that lasts. */
#ifndef CAMPAIGN_RERUN_H
#define CAMPAIGN_RERUN_H

#include "base/table.h"
#include "worker/worker.h"

/* With `program` set and the rest zeroed, it is ready. */
typedef struct rerun {
    const program *program;
    worker optimized, sanitized, *worker;
    context context;
    uint64_t world; /* a hash of the context's scenario and options */
    result last;
    uint64_t runs; /* in this context */
    table roles;
    arena arena;
} rerun;

/* Makes the first run, which settles the context and the build. One that killed an engine starts `sanitized`.
 */
verdict_status rerun_begin(rerun *rerun, const schedule *base, request request, bool sanitized);
/* Leaves the result in `last`, with at least an outline. */
verdict_status rerun_with(rerun *rerun, const faults *faults);
void rerun_free(rerun *rerun);

/* Equal for nodes that are copies of each other: their names differ only in digits, and their handlers are
 * declared at the same lines. */
uint64_t rerun_node_role(const rerun *rerun, name_id node);
/* The same for what crashes with the node. */
uint64_t rerun_process_role(const rerun *rerun, name_id node);

#endif
