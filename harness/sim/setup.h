/* Makes a world from a model's set-up callbacks. */
#ifndef SIM_SETUP_H
#define SIM_SETUP_H

#include "sim/world.h"

/* An empty world for a context that the model accepts. */
ao_world *world_create(const ao_model *model, const ao_scenario *scenario, const context *context,
                       verdict *verdict);
/* Runs the callbacks. A mistake goes to the verdict, and leaves a world that can only be destroyed. */
void world_set_up(ao_world *world);

#endif
