/* Faults, and the names of the events that they aim at. */
#ifndef SCHEDULE_FAULT_H
#define SCHEDULE_FAULT_H

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

/* About 31 years: no sum of times and durations comes near overflow, or near AO_AFTER_HEAL. */
#define MAX_TIME_US INT64_C(1000000000000000)

typedef enum event_kind {
    EVENT_NONE,
    EVENT_MESSAGE,
    EVENT_COMMAND,
    EVENT_TIMER,
    EVENT_START,
    EVENT_MAYBE
} event_kind;

/* The nth event of a type at a node, never a place in a queue. Copy 1 is the original. */
typedef struct event_id {
    event_kind kind;
    name_id from, node, type;
    uint32_t occurrence, copy;
} event_id;

/* Simplest first: the shrinker prefers the earlier kinds. */
typedef enum fault_kind {
    FAULT_HOLD,
    FAULT_LAG,
    FAULT_DROP,
    FAULT_DUPLICATE,
    FAULT_MAYBE,
    FAULT_CRASH,
    FAULT_PAUSE,
    FAULT_CUT,
    FAULT_KINDS
} fault_kind;
extern const char *const fault_kind_names[FAULT_KINDS];

typedef struct fault {
    fault_kind kind;
    /* A fault at a time has EVENT_NONE here, with just its node. */
    event_id event;
    event_id until; /* a hold with EVENT_NONE lasts as long as the contract lets it */
    uint32_t effects;
    int64_t at_us, length_us;
    name_id peers; /* of a cut: a comma-separated list, or 0 for every other node */
    bool one_way;  /* of a cut: only what the node sends */
    int line;
} fault;
typedef VECTOR(fault) faults;

/* A bit for crashes, one for fault points, and one for all that only disturb messages and timers. */
static inline unsigned fault_class(fault_kind kind) {
    return kind == FAULT_CRASH ? 2 : kind == FAULT_MAYBE ? 4 : 1;
}

static inline bool fault_is_timed(const fault *fault) {
    return fault->event.kind == EVENT_NONE;
}

static inline bool fault_has_length(const fault *fault) {
    return fault->kind != FAULT_HOLD && fault->kind != FAULT_DROP && fault->kind != FAULT_MAYBE;
}

/* The same for all events that differ only in occurrence and copy. */
uint64_t event_route_hash(const event_id *event);

static inline uint64_t event_hash_on_route(uint64_t route_hash, uint32_t occurrence, uint32_t copy) {
    return hash_mix(route_hash + ((uint64_t)copy << 32 | occurrence));
}

uint64_t event_hash(const event_id *event);
uint64_t fault_hash(const fault *fault);

bool word_needs_quotes(const char *word, const char *symbols); /* it has one of them, or a blank */
void name_print(text *out, name_id name);                      /* quoted if it could be misread */
void occurrence_print(text *out, const event_id *event);
void event_print(text *out, const event_id *event);
/* `aligned` pads the first word, as files do. */
void fault_print(text *out, const fault *fault, bool aligned);

#endif
