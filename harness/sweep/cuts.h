/* Decides the sides of a cut in a sweep. */
#ifndef SWEEP_CUTS_H
#define SWEEP_CUTS_H

#include "sim/event.h"
#include "sweep/decisions.h"

enum { MOST_NODES_SWEPT_IN_GROUPS = 16 };

/* A cut at an instant when these messages are due, which stops the last of them and none of the others: so
 * each cut has one place, at the first message that it stops. With `in_groups`, every node is on one of two
 * sides of two or more, both ways. False if the decisions lead to no such cut. */
bool cuts_decide(const ao_world *world, decisions *decisions, event *const *messages, size_t count,
                 bool in_groups, fault *cut);

#endif
