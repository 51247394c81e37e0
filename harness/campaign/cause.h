/* Finds and compares what tells one bug from another. */
#ifndef CAMPAIGN_CAUSE_H
#define CAMPAIGN_CAUSE_H

#include "report/entry.h"

/* Causes that are alike always have the same kind, property and line. */
typedef enum likeness { SAME_PLACE, SAME_CLASSES } likeness;

cause cause_of(const result *failure);
void cause_free(cause *cause);

bool causes_are_alike(const cause *a, const cause *b, likeness likeness);
void cause_print_shape(text *out, const cause *cause);

#endif
