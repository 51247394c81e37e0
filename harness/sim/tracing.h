/* Adds to the trace of a world's run. */
#ifndef SIM_TRACING_H
#define SIM_TRACING_H

#include "sim/world.h"

/* Test this before building a record, so that a trace that is off costs nothing. */
static inline bool world_traces(const ao_world *world, record_kind kind) {
    return world->monitor.level >= record_level(kind);
}

/* Fills in the time, the step, and the node if none is set. */
void world_record(ao_world *world, ao_site site, record record);
/* The same, with the text given as a format. */
void world_record_text(ao_world *world, ao_site site, record record, const char *format, ...) PRINTF(4, 5);
/* A record about an event, at its node. */
void world_record_event(ao_world *world, record_kind kind, const event *event, const char *text);

#endif
