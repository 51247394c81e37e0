/* The world's clock. */
#include "sim/virtual_clock.h"

#include "sim/event.h"

#include <string.h>

static void release(void *clock) {
    queue_free(&((virtual_clock *)clock)->queue);
    vector_free(((virtual_clock *)clock)->timers);
}

void clock_attach(ao_world *world) {
    world->clock = world_add_part(world, sizeof(virtual_clock), release);
}

void clock_begin_run(virtual_clock *clock) {
    queue_empty(&clock->queue);
    clock->timers.count = 0;
    memset(&clock->now_us, 0, sizeof *clock - offsetof(virtual_clock, now_us));
}

static bool stands(const queue_entry *entry) {
    return entry->event->order == entry->order && entry->event->due_us == entry->at_us;
}

bool clock_is_idle(const virtual_clock *clock) {
    const queue *queue = &clock->queue;
    for (size_t at = queue->head; at != queue->tail; at++)
        if (stands(&queue->ring[at & (queue->ring_size - 1)])) return false;
    FOR_EACH(entry, queue->heap)
        if (stands(entry)) return false;
    return true;
}

int64_t ao_now(void) {
    return current_world ? world_read_clock(current_world) : 0;
}
