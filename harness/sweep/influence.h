/* Which of the messages that a sweep orders can affect each other. */
#ifndef SWEEP_INFLUENCE_H
#define SWEEP_INFLUENCE_H

#include "sweep/sweep.h"

/* Joins the groups of two messages if some node can hear of both, over the links that any run has used so
 * far. Returns whether it joined any. */
bool influence_join_groups(sweep *sweep, ao_world *world);

#endif
