/* Failures to and from JSON. docs/formats.md lists the fields. */
#ifndef REPORT_ENTRY_JSON_H
#define REPORT_ENTRY_JSON_H

#include "base/json.h"
#include "report/entry.h"

/* An element of "failures", for one run. */
json_t *failure_to_json(const finding *finding);
/* Adds those of its fields that tell of the schedule and, if the run failed, of the failure. */
void result_add_to_json(json_t *object, const result *result);

/* The same for a search, with its cause, its counts and its report. */
json_t *entry_to_json(const entry *entry);
/* NULL if it is not what entry_to_json() gives. */
entry *entry_from_json(const json_t *object);

#endif
