/* Random streams. */
#ifndef SIM_RANDOM_H
#define SIM_RANDOM_H

#include "sim/world.h"

/* Queues a value for the stream's next draw, which still uses up the number that it would have given. */
void random_force(ao_node *node, name_id stream, uint64_t value);
/* Whether a forced value is still queued there. */
bool random_is_forced(ao_node *node, name_id stream);

#endif
