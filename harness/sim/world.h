/* The simulated world: its nodes, its contract, and the state of the run that it is in. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "base/table.h"
#include "schedule/schedule.h"
#include "sim/queue.h"
#include "sim/trace.h"
#include "sim/verdict.h"

#include <anyorder/host.h>

enum {
    MAX_NODES = 10000,
    MAX_PAYLOAD_SIZE = 64 << 20,
    MAX_RUN_MEMORY = 1 << 30,
    DEFAULT_MAX_EVENTS = 1000000,
    FEATURE_COUNT = 1 << 13,
    ROUTE_CACHE_BITS = 10,
    PAYLOAD_CLASSES = 27
};

typedef struct event event;
typedef struct route route;
typedef struct outage outage;

typedef struct handler {
    name_id type; /* 0 for the start callback */
    ao_handler config;
    ao_site site;
} handler;

typedef struct process {
    name_id name;
    VECTOR(ao_node *) nodes;
} process;

struct ao_node {
    ao_world *world;
    void *live_state; /* NULL while it is down */
    outage *outage;   /* the crash or pause that it is in */
    bool plain;       /* nothing has to happen around its handlers */
    bool checked;     /* it has after-step checks */
    bool command_is_waiting;

    name_id name;
    uint32_t index;
    ao_node_config config;
    ao_site site;
    process *process;
    handler start;
    VECTOR(handler) handlers;
    VECTOR(ao_memory) memories;
    void *state;

    event *timers, *first_command, *last_command;
    struct heap_block *heap;
    struct store_entry *first_key, *last_key, *written;
    uint64_t last_route_hash;
};

typedef struct link_rule {
    ao_link_config config;
    ao_site site;
} link_rule;

/* The places where a fault can strike. Each kind is counted on its own. */
typedef enum point_kind {
    POINT_ARRIVAL,
    POINT_TIMER,
    POINT_HANDLER,
    POINT_EFFECT,
    POINT_MAYBE,
    POINT_KINDS
} point_kind;

typedef struct points {
    uint32_t count;
    uint32_t ask_at;    /* no point before this one needs an answer */
    uint32_t choose_at; /* the next one that the chooser wants */
    bool has_given;     /* a given fault aims at this kind */
} points;

/* Adds faults as the run goes, through fault.h, and sets the `choose_at` of the next point that it wants. */
typedef struct chooser {
    void (*choose)(void *self, point_kind kind, event *event);
    void *self;
} chooser;

/* How the checks follow a run. All must be set. */
typedef struct observer {
    void (*stepped)(ao_node *node); /* only for a node that is checked, or while tracing */
    void (*committed)(ao_node *node);
    void (*crashed)(ao_node *node);
    void (*checkpoint)(ao_node *node, const command *checkpoint);
    void (*describe)(ao_world *world, const event *event, text *out);
} observer;

typedef struct route_slot {
    const ao_node *from;
    const char *to, *type;
    route *route;
} route_slot;

typedef struct event_reference {
    event *event;
    uint64_t order; /* the event is gone once its own differs */
} event_reference;

typedef enum world_phase { PHASE_SETUP, PHASE_WORKLOAD, PHASE_RUN } world_phase;

/* What every run starts afresh. */
typedef struct run_state {
    int64_t now_us, horizon_us, end_us;
    uint64_t sequence;
    uint32_t steps, deliveries;
    points points[POINT_KINDS];
    event *free_events;
    event *event;     /* whose handler is running */
    ao_node *running; /* whose code is running, in a handler or not */
    uint32_t effects; /* of the running handler */
    bool cut_short;   /* a crash has fallen inside the running handler */
    bool stopped;     /* there is a verdict */
    bool has_booted;
    bool healed; /* the trace says so */
    fault crash; /* that cut it short */
    uint32_t drops, crashes, periodic_timers, events_made;
    uint32_t fired_by_kind[FAULT_KINDS];
    uint64_t timer_ids, fingerprint;
    uint64_t timer_octaves; /* a bit for the octave of each timer that was set */
    size_t next_command;
    void *free_payloads[PAYLOAD_CLASSES];
    const context *context;
} run_state;

/* Who follows a run. The caller may change these between runs. */
typedef struct monitor {
    trace_level level;
    journal *journal;
    uint8_t *features; /* FEATURE_COUNT of them, or NULL */
    bool fingerprint;
    volatile uint64_t *pulse; /* counts calls into the model, or NULL */
    /* Called before each handler; for a debugger. */
    void (*before_step)(ao_world *world, const event_id *event, void (*handler)(void));
} monitor;

struct ao_world {
    run_state run;
    queue queue;
    uint32_t run_number;
    chooser chooser;
    monitor monitor;
    bool is_monitored;
    verdict *verdict;
    arena run_arena;
    table run_table; /* holds anything that is looked up by hash during one run */
    faults fired;
    VECTOR(struct given_fault *) given;
    VECTOR(event_reference) waiting; /* for an outage to end */
    VECTOR(outage *) cuts;
    text scratch;

    world_phase phase;
    const ao_model *model;
    const ao_scenario *scenario;
    context context;  /* the scenario, the options, and the commands that set-up listed */
    context *listing; /* where ao_command() adds */
    ao_contract_config contract;
    VECTOR(ao_node *) nodes;
    VECTOR(process *) processes;
    VECTOR(link_rule) links;
    VECTOR(route *) routes;
    VECTOR(struct destructor) destructors;
    unsigned allowed;  /* the flags that some node or link has */
    bool draws_random; /* some run has used the workload seed */
    arena arena;
    table table; /* nodes, routes and options, for the world's whole life */
    observer observer;
    struct checks *checks;
    void *user;         /* of the running callback, unless it is a handler */
    const event *asked; /* the command whose `ready` callback is running */
    route_slot route_cache[(1 << ROUTE_CACHE_BITS) + 1];
};

struct destructor {
    void (*release)(void *user);
    void *user;
};

/* Keeps the kinds of key in the two tables apart. */
typedef enum key_space {
    KEY_NODE,
    KEY_ROUTE,
    KEY_LINK,
    KEY_OPTION,
    KEY_STORE,
    KEY_STREAM,
    KEY_COPIES,
    KEY_GIVEN,
    KEY_TOKEN_KIND,
    KEY_TOKEN,
    KEY_REPLICA,
    KEY_MONOTONE,
    KEY_REPORT,
    KEY_SOMETIMES,
    KEY_TALLY
} key_space;

/* The power of two that a length of time lies above. */
static inline unsigned octave_of(int64_t length_us) {
    return 63 - (unsigned)__builtin_clzll((uint64_t)length_us | 1);
}

static inline uint64_t table_key(key_space space, uint64_t value) {
    return hash_mix(value + (space + 1) * GOLDEN_RATIO);
}

/* The run's entry for the key. It is zeroed when new. */
void *run_entry(ao_world *world, uint64_t key, size_t size) __attribute__((returns_nonnull));

/* The world that the model's calls go to. */
extern ao_world *current_world;
/* The node whose handler is running, while what it does counts. Otherwise it equals no node, nor NULL. */
extern const void *acting_node;
#define NOBODY ((const void *)&acting_node)

/* Fails fatally if the call is made outside any callback. */
ao_world *world_required(const char *call) __attribute__((returns_nonnull));
ao_node *world_node(const ao_world *world, name_id name);

/* Whether what the running code does or asserts counts. */
static inline bool world_counts(const ao_world *world) {
    return !world->run.cut_short && !world->run.stopped;
}

static inline void world_cover(ao_world *world, uint64_t hash) {
    if (world->monitor.features) world->monitor.features[hash % FEATURE_COUNT] = 1;
}

#endif
