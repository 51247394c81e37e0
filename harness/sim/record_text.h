/* A trace's records in words. */
#ifndef SIM_RECORD_TEXT_H
#define SIM_RECORD_TEXT_H

#include "sim/trace.h"

/* "Pay #1", "timer Turn #3", "start #2". */
void event_print_briefly(text *out, const event_id *event);
/* What the record's node does, without the node or the time. */
void record_print(text *out, const record *record);

#endif
