/* Results as JUnit XML. */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include "base/text.h"
#include "sim/verdict.h"

/* A zeroed one has no cases. */
typedef struct junit {
    text cases;
    size_t counts[VERDICT_ERROR + 1];
    double seconds;
} junit;

typedef struct junit_case {
    const char *name;
    verdict_status status; /* inconclusive is "skipped" */
    const char *type, *message, *report;
    double seconds;
} junit_case;

void junit_add(junit *junit, const char *model, junit_case added);
void junit_print(text *out, const junit *junit, const char *model);

#endif
