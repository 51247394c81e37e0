/* Assertions on the simulator's own invariants. They are on in every worker, script and sanitized engine, and
 * cost an unmonitored run nothing. One that fails ends the run as anyorder's own error, never as a finding.
 */
#ifndef SIM_AUDIT_H
#define SIM_AUDIT_H

#include "sim/tracing.h"

struct audit *audit_begin(ao_world *world);

static inline bool world_is_audited(const ao_world *world) {
    return world->tracer->audit;
}

/* These are for a world that is audited. */
void audit_sending(ao_world *world);
void audit_step(ao_world *world, event *event);
void audit_loss(ao_world *world, event *message);
void audit_discard(ao_world *world, event *message); /* its node is stopped */
void audit_cut_short(ao_world *world);               /* a crash has used up a message */
void audit_fault(ao_world *world, const fault *fault);
void audit_end(ao_world *world);

#endif
