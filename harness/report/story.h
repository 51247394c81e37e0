/* A run told step by step. */
#ifndef REPORT_STORY_H
#define REPORT_STORY_H

#include "report/finding.h"

/* Each step with what it changed. In a long run, only the steps that led to the failure; the rest are folded.
 */
void print_story(text *out, const finding *finding);
/* The same for the last few steps alone. */
void print_last_steps(text *out, const trace *trace);
/* Every record, each with its cause and its place in the source. */
void print_trace(text *out, const result *result);

#endif
