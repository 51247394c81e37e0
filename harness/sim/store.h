/* Each node's durable keys and values. */
#ifndef SIM_STORE_H
#define SIM_STORE_H

#include "sim/world.h"

/* Writes and commits a key before the run's first step. */
void store_preload(ao_node *node, const stored *stored);
/* Forgets the writes since the last commit. */
void store_roll_back(ao_node *node);

#endif
