/* What every role's process provides: one durable record, and for servers a clock of 16 frames a second. */
#ifndef MAHJONG_RUNTIME_H
#define MAHJONG_RUNTIME_H

#include <anyorder.h>

#define RETRY_US AO_MS(200)

/* Commits the record, with any other writes and tokens since the last commit. */
void record_save(ao_node *node, const void *record, size_t size);
/* Leaves the record as it is if none was ever saved. */
void record_load(ao_node *node, void *record, size_t size);

struct frames {
    bool running;
    int64_t retry_at_us;
};

/* Runs the timer "Frame" only while the server is busy, so that a finished run goes idle. */
void frames_run_while(ao_node *node, struct frames *frames, bool busy);
/* In a frame: whether the calls that are still unanswered have timed out, and must be made again. */
bool frames_retry_is_due(struct frames *frames);

#endif
