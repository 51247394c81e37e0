/* The fault contract as a whole. Each link's and node's own part of it lies with that link or node. */
#ifndef SIM_CONTRACT_H
#define SIM_CONTRACT_H

#include "sim/world.h"

enum { DEFAULT_MAX_EVENTS = 1000000, UNSTATED = -1 };

/* Bounds that nothing reaches. */
#define UNLIMITED UINT32_MAX
#define UNLIMITED_US (8 * MAX_TIME_US)

/* Here 0 means none. */
typedef struct contract {
    unsigned allow;                /* for every node, and every link that no rule matches */
    int64_t horizon_us, settle_us; /* or UNSTATED */
    uint32_t max_drops, max_crashes, max_events;
    int64_t max_delay_us, max_outage_us;
    int64_t max_skew_us, max_drift; /* the second in microseconds a second; UNSTATED only in set-up */
    ao_site horizon_site;
    unsigned allowed; /* the flags that some node or link has */
} contract;

/* What a member of the public structs means, if it is set at all. */
#define OR_NONE(given) ((given) == AO_NONE ? 0 : (given))

void contract_attach(ao_world *world);
void contract_finish_setup(ao_world *world);
/* Those of the flags that a node, or a link, can have. Any other is a mistake, unless it came with
 * AO_EVERYTHING. */
unsigned flags_for_node(ao_world *world, ao_site site, unsigned flags);
unsigned flags_for_link(ao_world *world, ao_site site, unsigned flags);
bool require_durations(ao_world *world, ao_site site, const int64_t *durations_us, size_t count);
/* The longest delay or outage that some bound names, or 0. */
int64_t contract_longest_bound_us(const ao_world *world);

#endif
