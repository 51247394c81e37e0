/* The kinds of failure, as files and reports name them. */
#ifndef SCHEDULE_FAILURE_KIND_H
#define SCHEDULE_FAILURE_KIND_H

typedef enum failure_kind {
    FAILURE_DIVERGED,
    FAILURE_DISAGREE,
    FAILURE_TOKEN_TWICE,
    FAILURE_TOKEN_LOST,
    FAILURE_TOKEN_MISMATCH,
    FAILURE_INVARIANT,
    FAILURE_STUCK,
    FAILURE_CRASH,
    FAILURE_HANG,
    FAILURE_NONDETERMINISTIC,
    FAILURE_UNREACHED,
    FAILURE_NOT_LINEARIZABLE, /* from here on, a schedule that expects one has version 2 */
    FAILURE_KINDS
} failure_kind;

/* Ends with NULL. */
extern const char *const failure_kind_names[FAILURE_KINDS + 1];

#endif
