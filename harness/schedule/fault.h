/* Faults, and the names of the events that they aim at. */
#ifndef SCHEDULE_FAULT_H
#define SCHEDULE_FAULT_H

#include "base/memory.h"
#include "base/names.h"
#include "schedule/fault_table.h"

/* About 31 years: no sum of times and durations comes near overflow, or near AO_AFTER_HEAL. */
#define MAX_TIME_US INT64_C(1000000000000000)

typedef enum event_kind {
    EVENT_NONE,
    EVENT_MESSAGE,
    EVENT_COMMAND,
    EVENT_TIMER,
    EVENT_START,
    EVENT_CHOICE
} event_kind;

/* The nth event of a type at a node, never a place in a queue. Copy 1 is the original. */
typedef struct event_id {
    event_kind kind;
    name_id from, node, type;
    uint32_t occurrence, copy;
    fault_kind asks; /* of a choice: the kind of fault that can answer it */
} event_id;

typedef struct fault {
    fault_kind kind;
    /* A fault at a time has EVENT_NONE here, with just its node. */
    event_id event;
    event_id until; /* a hold with EVENT_NONE lasts as long as the contract lets it */
    uint32_t effects, value;
    int64_t at_us, length_us;
    /* Of a cut, as comma-separated lists: the others on its node's side, and the far side, where 0 is all the
     * rest. */
    name_id companions, peers;
    bool one_way; /* of a cut: only what its node's side sends */
    int line;
} fault;
typedef VECTOR(fault) faults;

static inline bool fault_is_timed(const fault *fault) {
    return fault->event.kind == EVENT_NONE;
}

static inline bool fault_has_length(const fault *fault) {
    return fault_rows[fault->kind].length;
}

/* Of a clock's step or drift. */
static inline int64_t fault_signed_length(const fault *fault) {
    return fault->value == CLOCK_BEHIND ? -fault->length_us : fault->length_us;
}

/* The flag that the contract must have for such a fault at such an event, or 0. */
static inline unsigned fault_flag_at(fault_kind kind, event_kind event) {
    return fault_rows[kind].flag | (event == EVENT_TIMER ? fault_rows[kind].timer_flag : 0);
}

/* The same for all events that differ only in occurrence and copy. */
uint64_t event_route_hash(const event_id *event);

static inline uint64_t event_hash_on_route(uint64_t route_hash, uint32_t occurrence, uint32_t copy) {
    return hash_mix(route_hash + ((uint64_t)copy << 32 | occurrence));
}

uint64_t event_hash(const event_id *event);
bool event_equals(const event_id *a, const event_id *b);
uint64_t fault_hash(const fault *fault);
/* The lowest version of the format that can say it. */
unsigned fault_version(const fault *fault);
/* A node that a cut between groups names on both sides, or 0. */
name_id cut_shared_node(const fault *cut);
/* Whether its line would be read back. One that is made from another may not be. */
bool fault_is_well_formed(const fault *fault);

bool word_needs_quotes(const char *word, const char *symbols); /* it has one of them, or a blank */
void name_print(text *out, name_id name);                      /* quoted if it could be misread */
void occurrence_print(text *out, const event_id *event);
void event_print(text *out, const event_id *event);
void event_print_after_node(text *out, const event_id *event);
/* `aligned` pads the first word, as files do. */
void fault_print(text *out, const fault *fault, bool aligned);

#endif
