/* Nodes that the model starts, stops and restarts. None of that is a fault, so no budget or bound counts it.
 */
#ifndef SIM_LIFECYCLE_H
#define SIM_LIFECYCLE_H

#include "sim/node.h"
#include "sim/outage.h"

/* What a node has as its outage meanwhile. They have no `end`. */
extern outage while_stopped, while_restarting;

static inline bool node_is_stopped(const ao_node *node) {
    return node->outage == &while_stopped;
}

/* What the run loop does with a TASK_CHANGE. */
void lifecycle_change(ao_world *world, event *asked);

#endif
