/* Tokens: each one that is issued must apply exactly once. */
#ifndef CHECK_TOKEN_H
#define CHECK_TOKEN_H

#include "sim/world.h"

void tokens_finish_setup(ao_world *world);
void tokens_commit(ao_node *node);
void tokens_crash(ao_node *node);
void tokens_check_at_end(ao_world *world);

#endif
