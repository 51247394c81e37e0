/* The world's clock, and all that is due. */
#ifndef SIM_VIRTUAL_CLOCK_H
#define SIM_VIRTUAL_CLOCK_H

#include "sim/queue.h"
#include "sim/world.h"

enum { PAYLOAD_CLASSES = 27 };

typedef struct virtual_clock {
    queue queue;
    VECTOR(struct timer_entry) timers; /* see timer.c */
    /* From here on, each run starts afresh. */
    int64_t now_us, horizon_us, end_us;
    uint64_t sequence;
    event *free_events;
    uint32_t events_made, periodic_timers;
    bool was_read; /* by the model, since this was last cleared */

    uint64_t timer_octaves; /* a bit for the octave of each timer that was set */
    void *free_payloads[PAYLOAD_CLASSES];
} virtual_clock;

void clock_attach(ao_world *world);
void clock_begin_run(virtual_clock *clock);
/* Whether nothing is due, however late. */
bool clock_is_idle(const virtual_clock *clock);

static inline int64_t world_now(const ao_world *world) {
    return world->clock->now_us;
}

/* The same, for the model. */
static inline int64_t world_read_clock(const ao_world *world) {
    world->clock->was_read = true;
    return world->clock->now_us;
}

static inline bool faults_have_ended(const ao_world *world) {
    return world->clock->now_us >= world->clock->horizon_us;
}

/* The power of two that a length of time lies above. */
static inline unsigned octave_of(int64_t length_us) {
    return 63 - (unsigned)__builtin_clzll((uint64_t)length_us | 1);
}

#endif
