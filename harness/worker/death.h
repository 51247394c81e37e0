/* Turns the death of a process into a verdict. No exit status is trusted to tell which sanitizer spoke. */
#ifndef WORKER_DEATH_H
#define WORKER_DEATH_H

#include "sim/trace.h"
#include "sim/verdict.h"
#include "worker/child.h"

/* `hung_seconds` is 0 if it died by itself. */
void death_judge(verdict *verdict, const child *child, double hung_seconds);
/* Takes the step and the time from the last handler, and its line too if no stack gave one. */
void death_place_in_trace(verdict *verdict, const trace *trace, uint32_t *steps);
/* Whether a stored seed may know this death by the `former` property. Unless a model tolerates nothing,
 * UBSan leaves a use of NULL to the processor, and an object that is too small to ASan. */
bool death_was_named(const char *property, const char *former);

#endif
