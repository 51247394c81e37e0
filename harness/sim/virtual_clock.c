/* The world's clock. */
#include "sim/virtual_clock.h"

#include <string.h>

static void release(void *clock) {
    queue_free(&((virtual_clock *)clock)->queue);
}

void clock_attach(ao_world *world) {
    world->clock = world_add_part(world, sizeof(virtual_clock), release);
}

void clock_begin_run(virtual_clock *clock) {
    queue_empty(&clock->queue);
    memset(&clock->now_us, 0, sizeof *clock - offsetof(virtual_clock, now_us));
}

int64_t ao_now(void) {
    return current_world ? world_now(current_world) : 0;
}
