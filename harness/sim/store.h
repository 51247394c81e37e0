/* Each node's durable keys and values. */
#ifndef SIM_STORE_H
#define SIM_STORE_H

#include "sim/world.h"

/* Gives each store its keys from the context's snapshot, or else those that set-up filled it with. */
void stores_begin_run(ao_world *world);
/* Forgets the writes since the last commit. */
void store_roll_back(ao_node *node);

#endif
