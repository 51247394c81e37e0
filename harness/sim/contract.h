/* The fault contract as a whole. Each link's and node's own part of it lies with that link or node. */
#ifndef SIM_CONTRACT_H
#define SIM_CONTRACT_H

#include "sim/world.h"

enum { DEFAULT_MAX_EVENTS = 1000000 };

typedef struct contract {
    ao_contract_config stated;
    unsigned allowed; /* the flags that some node or link has */
} contract;

void contract_attach(ao_world *world);
/* Those of the flags that a node, or a link, can have. Any other is a mistake, unless it came with
 * AO_EVERYTHING. */
unsigned flags_for_node(ao_world *world, ao_site site, unsigned flags);
unsigned flags_for_link(ao_world *world, ao_site site, unsigned flags);
bool require_durations(ao_world *world, ao_site site, const int64_t *durations_us, size_t count);

#endif
