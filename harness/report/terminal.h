/* A finding as text for a terminal or a log. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/finding.h"

/* `in_full` gives the whole trace in place of the story. */
void print_finding(text *out, const finding *finding, bool in_full);
/* Names each line of the given schedule that did not fire in the result. */
void print_stale(text *out, const schedule *given, const result *result);
/* Indents every line, and makes it printable. */
void print_indented(text *out, int indent, const char *lines);

#endif
