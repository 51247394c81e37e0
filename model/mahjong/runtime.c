/* Saves and loads a role's durable record, and paces a server's frames and retries. */
#include "runtime.h"

#include <string.h>

#define FRAME_US (AO_SECONDS(1) / 16)

void record_save(ao_node *node, const void *record, size_t size) {
    ao_store_put(node, "record", record, size);
    ao_commit(node);
}

void record_load(ao_node *node, void *record, size_t size) {
    const void *saved = ao_store_get(node, "record", NULL);
    if (saved) memcpy(record, saved, size);
}

void frames_run_while(ao_node *node, struct frames *frames, bool busy) {
    if (busy == frames->running) return;
    frames->running = busy;
    if (!busy) {
        ao_timer_cancel(node, .name = "Frame");
        return;
    }
    frames->retry_at_us = ao_now() + RETRY_US;
    ao_timer_set(node, "Frame", .after_us = FRAME_US, .periodic = true);
}

bool frames_retry_is_due(struct frames *frames) {
    if (ao_now() < frames->retry_at_us) return false;
    frames->retry_at_us = ao_now() + RETRY_US;
    return true;
}
