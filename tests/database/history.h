/* Statements of several connections in one order, with what anyorder answered after each. */
#ifndef HISTORY_H
#define HISTORY_H

#include "clients.h"

#include <string.h>

enum { MOST_STEPS = 64, SQL_SIZE = 200 };

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* SQL that both databases accept. */
typedef struct subject {
    const char *tables, *rows;
    const char *emptying;       /* for PostgreSQL: undoes `rows`, and all else */
    const char *const *endings; /* the queries that show every table; ends with NULL */
} subject;

typedef struct step {
    int connection;
    char sql[SQL_SIZE];
    char replies[CONNECTIONS][REPLY_SIZE]; /* that came before the next step */
} step;

typedef struct history {
    const subject *subject;
    ao_isolation isolation;
    step steps[MOST_STEPS];
    size_t count;
    bool waits[CONNECTIONS];
} history;

/* Where PostgreSQL first answered otherwise. `step` is NULL if it never did. */
typedef struct difference {
    const step *step;
    int connection;
    const step *asked; /* the connection's statement */
    const char *ours;
    char theirs[REPLY_SIZE];
} difference;

extern const char *const isolation_names[];

void history_begin(history *history, const subject *subject, ao_isolation isolation);
/* Runs a statement in anyorder, and returns its reply so far. */
const char *history_add(history *history, int connection, const char *sql);
/* Adds the subject's queries, on a connection of their own. */
void history_add_endings(history *history);
/* The step after which that step's statement was answered, and the reply; NULL and "" if it never was. */
const step *history_answering(const history *history, const step *asked);
const char *history_reply(const history *history, const step *asked);

/* One connection's statements from BEGIN to COMMIT or ROLLBACK, or one statement outside those. */
typedef struct transaction {
    const step *statements[MOST_STEPS];
    size_t count;
    const step *first_query; /* or NULL */
    const step *commit;      /* after which it had committed, or NULL */
    bool has_changed_rows;
} transaction;
/* Returns their number. They are valid until the next call. */
size_t history_transactions(const history *history, const transaction **out);

static inline bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static inline bool step_ends_transaction(const step *step) {
    return !strcmp(step->sql, "COMMIT") || !strcmp(step->sql, "ROLLBACK");
}

/* Gives PostgreSQL the subject's first rows. */
void history_prepare_postgres(const history *history);
difference history_compare(const history *history);
void history_print(const history *history, const difference *difference);

#endif
