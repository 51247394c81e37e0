/* Checkpoints: the fields that a live system's node had, against the model's. */
#ifndef CHECK_CHECKPOINT_H
#define CHECK_CHECKPOINT_H

#include "check/fields.h"

#define CHECKPOINT_PROPERTY "checkpoint"

/* Only a run with no faults is compared: under faults a node may rightly be behind. */
void checkpoint_compare(ao_node *node, const command *checkpoint);
void checkpoints_compare_at_end(ao_world *world);
/* What a checkpoint would say of the field. Those that vary are left out. */
json_t *field_to_json(const field *field);

#endif
