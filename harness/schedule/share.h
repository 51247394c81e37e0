/* Share tokens: a schedule's text on one line, for a chat or a ticket. docs/formats.md describes them. */
#ifndef SCHEDULE_SHARE_H
#define SCHEDULE_SHARE_H

#include "schedule/schedule.h"

void share_print(text *out, const schedule *schedule);
bool share_is_likely(const char *word);
/* Fills an empty schedule. */
bool share_parse(schedule *schedule, const char *token, problem *problem);

#endif
