/* What tells one bug from another. The parts are text, so that they can be saved and compared between builds.
 */
#ifndef CAMPAIGN_CAUSE_H
#define CAMPAIGN_CAUSE_H

#include "check/result.h"

/* An object with
 * - "place": the kind, the property, and the source file's name and line;
 * - "shape": the sorted set of what the faults do to which types, as "delay TakeOut" or "crash GS", without
 *   occurrences and times, and without the numbers in the names of nodes;
 * - "classes": whether there are crashes, fault points and other faults, as bits. */
json_t *cause_of(const result *failure);

bool cause_has_same(const json_t *a, const json_t *b, const char *part);
/* Whether `cause` has the kind and property of `other`, and every fault of its shape. */
bool cause_includes(const json_t *cause, const json_t *other);
void cause_print_shape(text *out, const json_t *cause);

#endif
