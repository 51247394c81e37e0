/* Chooses when a context's faults end. docs/models.md, "The heal", has the rules. */
#ifndef CHECK_HORIZON_H
#define CHECK_HORIZON_H

#include "check/timeline.h"

/* Before any run. `has_own_commands`: they came from a file, and may not be the scenario's. */
int64_t horizon_at_first(ao_world *world, const context *context, bool has_own_commands);
/* After a reference run: a later horizon that its work and the contract's bounds need, or else its own. */
int64_t horizon_after(timeline *timeline, ao_world *world);

#endif
