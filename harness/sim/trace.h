/* The trace of a run: records appended to a journal that has no pointers, so that it outlives a crash. */
#ifndef SIM_TRACE_H
#define SIM_TRACE_H

#include "schedule/fault.h"

typedef enum trace_level {
    TRACE_OFF,
    TRACE_FAULTS,  /* what fired, and what was stale */
    TRACE_OUTLINE, /* also handlers and their effects: what a fault can aim at */
    TRACE_FULL,
    TRACE_STACKS
} trace_level;

typedef enum record_kind {
    /* TRACE_FAULTS */
    RECORD_FAULT,   /* `number` is its place among the faults that fired; `text` is its line */
    RECORD_AMENDED, /* a new `text` for the fault of that `number`; reading applies it */
    RECORD_STALE,   /* `number` is its place among the given faults; `text` says why */
    RECORD_DIFF,    /* part of the verdict: the field `text`, expected `before`, actual `after` */
    RECORD_ANSWER,  /* a worker's answer, called `before`; no part of the run */
    /* TRACE_OUTLINE */
    RECORD_HANDLE, /* starts a step; `text` is the payload; a command's `number` is its place in the context
                    */
    RECORD_SEND,
    RECORD_LOST, /* `text` says why */
    RECORD_COMMIT,
    RECORD_EFFECT,
    RECORD_MAYBE, /* `number` is the answer */
    /* TRACE_FULL */
    RECORD_WAIT,
    RECORD_TIMER,
    RECORD_CRASH,
    RECORD_RECOVER,
    RECORD_HEAL,
    RECORD_TOKEN,
    RECORD_RANDOM,
    RECORD_LOG,
    RECORD_STORE, /* the key `text` is written with a value of `number` bytes, or deleted if `after` is empty
                   */
    RECORD_STATE, /* the field `text` went from `before` to `after`; empty means absent */
    RECORD_KINDS
} record_kind;
extern const char *const record_kind_names[RECORD_KINDS];

/* Once read, no string is NULL. */
typedef struct record {
    record_kind kind;
    uint32_t step;  /* the handler that it happened in, counted from 1, or 0 */
    uint32_t cause; /* the step that sent the message or set the timer, or 0 */
    uint32_t number;
    int64_t at_us;
    name_id node;
    event_id event;
    int line;
    const char *file, *text, *before, *after, *stack;
} record;

typedef struct journal {
    size_t size, capacity;
    bool overflowed; /* records of the higher levels were left out */
    char bytes[];
} journal;

typedef struct trace {
    VECTOR(record) records;
    bool overflowed;
    char *bytes;
} trace;

static inline trace_level record_level(record_kind kind) {
    return kind < RECORD_HANDLE ? TRACE_FAULTS : kind < RECORD_WAIT ? TRACE_OUTLINE : TRACE_FULL;
}

static inline void journal_empty(journal *journal) {
    journal->size = 0;
    journal->overflowed = false;
}

void journal_add(journal *journal, const record *record);
/* Replaces the trace with a copy of the journal. */
void trace_read(trace *trace, const journal *journal);
void trace_free(trace *trace);
/* The first answer of that name, or NULL. */
const char *trace_answer(const trace *trace, const char *name);
/* Whether they tell of the same thing. Places in the source are not compared. */
bool record_equals(const record *a, const record *b);

#endif
