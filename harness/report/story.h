/* A run told step by step. */
#ifndef REPORT_STORY_H
#define REPORT_STORY_H

#include "report/finding.h"

/* Each step with what it changed. In a long run, only the steps that led to the failure; the rest are folded.
 */
void print_story(text *out, const finding *finding);
/* Every record, each with its cause and its place in the source. */
void print_trace(text *out, const result *result);
/* A fault record's line, with any later amendment. */
const char *fault_line(const trace *trace, const record *fault);

#endif
