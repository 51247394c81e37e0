/* The ways that a run stops early: a failure, a limit, or a mistake in the model. The first one stands. */
#ifndef SIM_ENDING_H
#define SIM_ENDING_H

#include "sim/node.h"

/* Ignored in a handler that a crash has cut short. `world->run.stopped` tells whether any of these stands. */
void world_fail(ao_world *world, failure_kind kind, const char *property, ao_site site, const char *format,
                ...) PRINTF(5, 6);
void world_cut_off(ao_world *world, const char *format, ...) PRINTF(2, 3);
void world_mistake(ao_world *world, ao_site site, const char *format, ...) PRINTF(3, 4);

/* This one stands whatever came before, since nothing that the run says can be trusted. */
void world_own_error(ao_world *world, const char *invariant);

/* Each of these reports the mistake, if there is one, and gives NULL, 0 or false. */
ao_node *require_node(ao_world *world, ao_site site, const char *name);
bool require_nodes(ao_world *world, ao_site site, const char *patterns);
bool require_handled(ao_world *world, ao_site site, const char *type); /* by some node */
name_id require_name(ao_world *world, ao_site site, const char *name, const char *what);
bool require_setup(ao_world *world, ao_site site, const char *call);
bool require_handler_of(const ao_node *node, ao_site site, const char *call);
void report_no_run(const ao_node *node, ao_site site, const char *call);

/* And a node that is not NULL. */
static inline bool require_run(const ao_node *node, ao_site site, const char *call) {
    if (node && node->world == current_world && node->world->phase == PHASE_RUN) return true;
    report_no_run(node, site, call);
    return false;
}

#endif
