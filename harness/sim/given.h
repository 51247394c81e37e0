/* The faults that a schedule gives a run in advance. */
#ifndef SIM_GIVEN_H
#define SIM_GIVEN_H

#include "sim/event.h"

/* Adds a fault to the run that has begun. One that names an unknown node or breaks the contract is a mistake
 * at `file` and the fault's line. */
void given_add(ao_world *world, const fault *fault, const char *file);
void given_answer(ao_world *world, point_kind kind, event *event);
/* Records each given fault that did not fire, or not in full. */
void given_record_stale(ao_world *world);

#endif
