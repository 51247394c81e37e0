/* The one run loop. Searches, replays and scripts differ only in the faults that they give or choose. */
#ifndef SIM_LOOP_H
#define SIM_LOOP_H

#include "sim/world.h"

/* Completes a context for this world: see commands_prepare(). A mistake goes to the verdict. */
void world_prepare(ao_world *world, context *context);
/* Starts a run of a prepared context, which must outlast it. Faults and a chooser may then be added. */
void world_begin(ao_world *world, const context *context, int64_t horizon_us);
/* Runs the start callbacks, which the next three do first if need be. */
void world_boot(ao_world *world);
/* Goes on while events are due by that time, the run has no verdict, and fewer than `max_steps` handlers have
 * run in all. */
void world_advance(ao_world *world, int64_t until_us, uint32_t max_steps);
/* What is due next, or NULL. */
event *world_next_event(ao_world *world);
/* Adds all that is due when that is, in order. */
typedef VECTOR(event *) events;
void world_list_next(ao_world *world, events *due);
/* Makes the next happen, whether or not it comes to a handler. */
void world_advance_one(ao_world *world);
/* Whether the run goes on until that time, if it has something to do. */
bool world_lasts_until(const ao_world *world, int64_t at_us);
/* Runs the next handler. False if the run is over, or has a verdict. */
bool world_step(ao_world *world);
/* Cuts the run off if it has had too many events. False if it has a verdict. */
bool world_is_within_limit(ao_world *world);
/* Goes on until the world is idle, or has settled. */
void world_settle(ao_world *world);

#endif
