/* The totals of an lcov tracefile. */
#ifndef REPORT_LCOV_H
#define REPORT_LCOV_H

#include "base/json.h"

/* For each source: "file", "lines", "covered", and the line numbers "missed". `content` is cut into lines. */
json_t *lcov_summarize(text *content);
void lcov_print_table(text *out, const json_t *files);

#endif
