/* A whole search with its findings, as HTML, Markdown, JSON and JUnit. */
#ifndef REPORT_OVERVIEW_H
#define REPORT_OVERVIEW_H

#include "report/entry.h"
#include "report/junit.h"
#include "report/summary.h"

typedef struct overview {
    const summary *summary;
    const entries *found, *pins;
    const char *link_base; /* what comes before a finding's folder in a link */
} overview;

/* Findings, and then pins. NULL past the last. */
const entry *overview_entry(const overview *overview, size_t at);

/* A line for each finding and pin. */
void overview_print_list(text *out, const overview *overview);
void overview_print_page(text *out, const overview *overview);
void overview_print_markdown(text *out, const overview *overview);
/* Adds the open findings to "failures", the others to "known" and "fixed", and the summary's fields. */
void overview_to_json(json_t *object, const overview *overview);
void overview_print_json(text *out, const overview *overview);
/* A case for each finding and pin, and one for the search if it has no failure. */
void overview_to_junit(junit *junit, const overview *overview);
void overview_print_junit(text *out, const overview *overview);

#endif
