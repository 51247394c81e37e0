/* Command logs as applications write them: objects with a "type", and no node or time. */
#ifndef SCHEDULE_APP_LOG_H
#define SCHEDULE_APP_LOG_H

#include "schedule/schedule.h"

/* The type of the command that holds a log's context. */
#define APP_CONTEXT "Context"

bool app_log_is_likely(const char *content);
/* Adds commands that have no node yet, after those that are there. `content` may be cut into lines. */
bool app_log_parse(context *context, char *content, const char *path, problem *problem);

#endif
