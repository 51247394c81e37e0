/* Command logs: what a live system was told and what it then held, one JSON object a line.
 * docs/formats.md describes them. */
#ifndef SCHEDULE_LOG_H
#define SCHEDULE_LOG_H

#include "schedule/schedule.h"

/* Adds the log's commands, checkpoints and stored keys to the context, and whatever its header sets.
 * `content` is cut into lines. */
bool log_parse(context *context, text *content, const char *path, problem *problem);

void log_print_header(text *out, const context *context);
void log_print_stored(text *out, const stored *stored);
/* Takes over `fields`, which may be NULL. */
void log_print_command(text *out, const command *command, json_t *fields);

#endif
