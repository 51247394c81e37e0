/* Who follows a world's run, and what is added to its trace and its features. */
#ifndef SIM_TRACING_H
#define SIM_TRACING_H

#include "sim/trace.h"
#include "sim/world.h"

/* The caller may change these between runs. */
typedef struct monitor {
    trace_level level;
    journal *journal;
    uint8_t *features; /* FEATURE_COUNT of them, or NULL */
    step_notes notes;  /* may be empty */
    bool fingerprint;
    bool audit;               /* see audit.h */
    volatile uint64_t *pulse; /* counts calls into the model, or NULL */
    /* Called before each handler; for a debugger. */
    void (*before_step)(ao_world *world, const event_id *event, void (*handler)(void));
} monitor;

typedef struct tracer {
    monitor monitor;
    bool healed;   /* the trace says so */
    bool is_muted; /* what the model logs is left out */
    uint64_t fingerprint;
    struct audit *audit; /* of this run, or NULL */
} tracer;

void tracer_attach(ao_world *world);
void tracer_begin_run(ao_world *world);

static inline void world_cover(ao_world *world, uint64_t hash) {
    if (world->tracer->monitor.features)
        world->tracer->monitor.features[hash % FEATURE_COUNT] = FEATURE_OF_RUN;
}

/* Test this before building a record, so that a trace that is off costs nothing. */
static inline bool world_traces(const ao_world *world, record_kind kind) {
    return world->tracer->monitor.level >= record_level(kind);
}

/* Fills in the time, the step, and the node if none is set. */
void world_record(ao_world *world, ao_site site, record record);
/* The same, with the text given as a format. */
void world_record_text(ao_world *world, ao_site site, record record, const char *format, ...) PRINTF(4, 5);
/* A record about an event that is kept from its handler, at its node. */
void world_record_event(ao_world *world, record_kind kind, const event *event, hindrance why);

#endif
