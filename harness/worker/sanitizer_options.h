/* The sanitizers' options in the environment of a process that runs a model. */
#ifndef WORKER_SANITIZER_OPTIONS_H
#define WORKER_SANITIZER_OPTIONS_H

#include "base/file.h"

/* Adds settings for child_config.environment. What the user's ASAN_OPTIONS and UBSAN_OPTIONS ask to be
 * checked is kept; where and how a report is made is not, and `ours` has the last word. */
void sanitizer_options_add(paths *environment, const char *ours);

#endif
