/* The model's own properties: checks, goals, monotone values, reports, "sometimes" and outcomes. */
#ifndef CHECK_PROPERTY_H
#define CHECK_PROPERTY_H

#include "sim/world.h"

void monotones_end_transaction(ao_node *node, bool committed);
/* Commands that were never taken, goals, and final checks. */
void properties_check_at_end(ao_world *world);

#endif
