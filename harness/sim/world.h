/* The simulated world. Each part of it has an owner, whose header alone shows what is inside. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "base/table.h"
#include "schedule/schedule.h"
#include "sim/verdict.h"

#include <anyorder/host.h>

enum { MAX_NODES = 10000, MAX_PAYLOAD_SIZE = 64 << 20, MAX_RUN_MEMORY = 1 << 30 };

typedef struct event event;
typedef struct route route;
typedef struct outage outage;

/* How the checks follow a run. All must be set. */
typedef struct observer {
    void (*stepped)(ao_node *node); /* only for a node that is checked, or while tracing */
    void (*committed)(ao_node *node);
    void (*crashed)(ao_node *node);
    void (*checkpoint)(ao_node *node, const command *checkpoint);
    void (*describe)(ao_world *world, const event *event, text *out);
    bool (*may_run_on)(const ao_world *world); /* past the settle time, if none is stated */
} observer;

typedef enum world_phase { PHASE_SETUP, PHASE_WORKLOAD, PHASE_RUN } world_phase;

/* What a step did, in brief. */
typedef struct step_note {
    const route *route;
    uint64_t deeds;
    int64_t at_us;
    uint32_t effects;
} step_note;

typedef struct step_notes {
    step_note *next, *end;
} step_notes;

/* Where the run stands, which every part may ask. */
typedef struct run_state {
    uint32_t number; /* among this world's runs */
    uint32_t steps, deliveries;
    event *event;     /* whose handler is running */
    ao_node *running; /* whose code is running, in a handler or not */
    void *user;       /* of the running callback, unless it is a handler */
    uint32_t effects; /* of the running handler */
    uint64_t deeds;
    step_notes notes;
    bool cut_short;    /* a crash has fallen inside the running handler */
    bool stopped;      /* there is a verdict */
    bool is_monitored; /* so the short ways are closed */
    bool has_booted;
    bool
        has_read_other; /* the model has read a node whose code is not running, since this was last cleared */
    bool has_watchers;  /* a command may be waiting for a `ready` that reads other nodes or a clock */
    const context *context;
} run_state;

/* Blocks, and entries that are looked up by hash. Each file has its own spaces of keys. */
typedef struct world_memory {
    arena arena;
    table table;
} world_memory;

struct ao_world {
    run_state run;
    struct virtual_clock *clock; /* virtual_clock.h */
    struct links *links;         /* link.h */
    struct fault_state *faults;  /* fault_state.h */
    struct tracer *tracer;       /* tracing.h */
    struct nodes *nodes;         /* node.h; each has its store, which only store.c can see into */
    struct contract *contract;   /* contract.h */
    struct inputs *inputs;       /* command.h */
    struct checks *checks;       /* the layer above, through the observer */
    observer observer;

    world_phase phase;
    const ao_model *model;
    const ao_scenario *scenario;
    verdict *verdict;
    world_memory for_life, for_run;
    text scratch;
    struct destructor *destructors;
};

/* Declares a space of keys that no other file can name. */
#define KEY_SPACE(name) static const char name = 0

static inline uint64_t table_key(const char *space, uint64_t value) {
    return hash_mix(value + (uintptr_t)space * GOLDEN_RATIO);
}

/* The run's entry for the key. It is zeroed when new. */
void *run_add_entry(ao_world *world, uint64_t key, size_t size) __attribute__((returns_nonnull));
static inline void *run_entry(ao_world *world, uint64_t key, size_t size) {
    void *found = table_get(&world->for_run.table, key);
    return found ? found : run_add_entry(world, key, size);
}
/* A zeroed part of the world, which is given to `release`, if there is one, when the world is destroyed. */
void *world_add_part(ao_world *world, size_t size, void (*release)(void *part))
    __attribute__((returns_nonnull));
void world_destroy(ao_world *world);

/* The world that the model's calls go to. */
extern ao_world *current_world;
/* The node whose handler is running, while what it does counts. Otherwise it equals no node, nor NULL. */
extern const void *acting_node;
#define NOBODY ((const void *)&acting_node)

/* Fails fatally if the call is made outside any callback. */
ao_world *world_required(const char *call) __attribute__((returns_nonnull));

/* Whether what the running code does or asserts counts. */
static inline bool world_counts(const ao_world *world) {
    return !world->run.cut_short && !world->run.stopped;
}

/* The same place, with a name of its file that lasts. */
static inline ao_site site_kept(ao_site site) {
    return (ao_site){ao_intern(site.file), site.line};
}

#endif
