/* What can be known of a model without running its code: its scenarios and options. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "schedule/schedule.h"

size_t model_scenario_count(const ao_model *model);
const ao_scenario *model_scenario(const ao_model *model, size_t index);
unsigned model_rules(const ao_model *model);
/* Reports a mistake in the model's own declaration. */
bool model_is_valid(const ao_model *model, problem *problem);

/* Tests the context's model, rules, scenario and options. Fills in the model if there is none, and gives it
 * the model's hash of the rules. `scenario` gets the scenario's place, or 0 if the context names none. */
bool model_accepts(const ao_model *model, context *context, size_t *scenario, problem *problem);

#endif
