/* Transactions that stay open across requests.
 *
 * SQLite holds only what is committed. To run a statement, the engine opens a view: an SQLite transaction in
 * which it undoes the commits that the statement must not see, and repeats its transaction's earlier
 * changes. It notes what the statement changes there, and rolls back. A commit makes those changes for good.
 *
 * A step that returns false has stopped: its session then awaits another or has an error, or the run has
 * ended with a mistake. */
#ifndef PARTS_ENGINE_H
#define PARTS_ENGINE_H

#include "transactions.h"
#include "words.h"

typedef struct session session;

/* ---- The schema ---- */

typedef struct column {
    char *name;
    bool is_key; /* of a unique index that a foreign key could refer to */
    bool is_generated;
} column;

/* Rows are known by their rowids, which the model's SQL never sees. */
typedef struct relation {
    char *name;
    VECTOR(column) columns;
    int id_column;  /* the primary key, if that is one column; else -1 */
    bool draws_ids; /* that is an INTEGER PRIMARY KEY */
    bool has_unique_index;
    sqlite3_stmt *insert, *replace, *update, *remove, *exists;
} relation;

typedef VECTOR(int) column_list;

#define BROKEN_REFERENCE "FOREIGN KEY constraint failed" /* SQLite's words */

/* A foreign key. Both queries take a key's values and give a rowid. */
typedef struct reference {
    const relation *child, *parent;
    column_list child_columns, parent_columns;
    bool is_deferred;
    bool has_action; /* such as ON DELETE CASCADE */
    sqlite3_stmt *find_parent, *find_orphan;
} reference;

typedef struct sequence {
    char *name;
    int64_t step;
    int64_t next, next_after_schema, next_at_start;
} sequence;

/* ---- Rows and locks ---- */

/* Two locks on a row conflict if their modes add up to more than LOCK_UPDATE. */
typedef enum lock_mode { LOCK_KEY_SHARE = 1, LOCK_SHARE, LOCK_NO_KEY_UPDATE, LOCK_UPDATE } lock_mode;

typedef struct lock {
    const relation *table;
    int64_t rowid;
    lock_mode mode;
    bool is_written;
} lock;
typedef VECTOR(lock) locks;

typedef struct change {
    const relation *table;
    int64_t rowid;
    ao_sql_value *before, *after; /* one block each; NULL for an insert and a delete */
    int64_t rowid_in_view;        /* that SQLite gave an inserted row while its statement ran */
    bool is_exclusive; /* the row had been locked FOR UPDATE, so it conflicts as if its key had changed */
} change;
typedef VECTOR(change) changes;

/* ---- Statements ---- */

typedef enum plan_kind { PLAN_EMPTY, PLAN_QUERY, PLAN_BEGIN, PLAN_SET, PLAN_COMMIT, PLAN_ROLLBACK } plan_kind;
typedef enum access { ACCESS_UNSTATED, ACCESS_READ_ONLY, ACCESS_READ_WRITE } access;

/* A SELECT with FOR UPDATE or the like, as a query whose last columns are the rowids to lock. */
typedef struct locking_query {
    sqlite3_stmt *compiled;
    VECTOR(const relation *) tables;
    lock_mode mode;
    bool never_waits;
} locking_query;

typedef struct plan {
    char *sql;   /* from this statement to the end of its request */
    size_t size; /* of this statement */
    plan_kind kind;
    ao_isolation isolation;
    access access;
    sqlite3_stmt *compiled;
    VECTOR(locking_query) locking;
    size_t parameters;
    bool is_numbered;
    bool resolves_conflicts, updates_on_conflict;
} plan;

typedef struct draw {
    const void *source;
    int64_t value;
    bool is_used;
} draw;

/* A statement with all that is needed to run it again. */
typedef struct execution {
    char *sql;
    ao_site site;
    ao_sql_value *values;
    VECTOR(draw) draws;
    size_t first_unused_draw;
    locks skipped;       /* by SKIP LOCKED */
    size_t first_change; /* in its transaction */
    uint64_t result_hash;
} execution;

/* What one run of a statement gave. Its token acts are in the database. */
typedef struct outcome {
    changes changes;
    changes attempts; /* rows that it tried to write and did not, for a conflict, say */
    bool attempt_lacks_id;
    wire rows;
    int64_t width, count;
    int64_t inserted_id;
    bool has_inserted;
    int status; /* SQLite's extended result code */
    char *message;
} outcome;

/* ---- Sessions ---- */

typedef struct failure {
    const char *sqlstate; /* NULL if there is none */
    char message[300];
} failure;

typedef struct transaction {
    ao_isolation isolation;
    bool is_read_only;
    bool has_locked_for_update;
    bool has_read;   /* so its snapshot is taken */
    size_t snapshot; /* how much of the history it sees */
    int64_t began_us;
    changes changes;
    locks locks;
    wire token_acts;
    VECTOR(execution) executions; /* if it is serializable */
} transaction;

typedef enum session_state {
    SESSION_IDLE,
    SESSION_ENDING, /* in a transaction that ends with the request */
    SESSION_OPEN,   /* after BEGIN */
    SESSION_FAILED, /* one of its statements failed */
    SESSION_LOST    /* its transaction was ended from outside */
} session_state;

typedef struct request {
    struct request *next;
    uint64_t arrival;
    const char *type;
    ao_site site;
    ao_sql sql;
    ao_sql_value *block; /* that `sql` points into */
    bool has_begun;
    size_t offset, next_value, most_values;
    execution execution; /* of the statement at the offset, once it has been tried */
    wire rows;
    int64_t width, changes;
} request;

struct session {
    engine *engine;
    ao_node *client;
    uint64_t client_start, connection;
    session_state state;
    transaction transaction;
    request *first, *last;
    session *awaited;
    lock wanted;         /* if it waits for a row */
    failure failure;     /* of its first request */
    const failure *loss; /* why it is SESSION_LOST */
    uint64_t idle_timer;
    int64_t last_id, last_count;
    VECTOR(draw) last_values; /* of each sequence that it has used */
};

struct engine {
    database *database;
    sqlite3 *connection;
    ao_isolation isolation;
    int64_t idle_timeout_us;
    VECTOR(relation) tables;
    VECTOR(reference) references;
    VECTOR(sequence) sequences;
    bool has_triggers, resolves_conflicts; /* in the model's schema */
    bool is_quiet;
    sqlite3_stmt *begin, *commit, *rollback;
    plan plans[CACHED_STATEMENTS];

    VECTOR(session *) sessions;
    changes history; /* what this run has committed; a long one is cut while no snapshot needs it */
    int64_t last_rowid;
    uint64_t arrivals, watch_timer;

    session *session;   /* whose statement SQLite is running */
    execution *running; /* that statement */
    bool is_validating;
    outcome outcome;
    locks *replaced; /* takes the rows that a trial deletes */
};

/* schema.c */
bool schema_run(engine *engine, const char *schema);

/* catalog.c */
bool catalog_read(engine *engine);
void catalog_free(engine *engine);
const relation *catalog_find(const engine *engine, const char *name);
int relation_column(const relation *table, const char *name);

/* sequences.c */
void sequences_add_functions(engine *engine);
/* Returns why it cannot, or NULL. */
const char *sequences_add(engine *engine, const char *name, int64_t first, int64_t step);
sequence *sequences_find(const engine *engine, const char *name);

/* plan.c. NULL comes with a mistake. A plan is valid until the next call. */
const plan *plan_find(engine *engine, ao_site site, const char *sql);
void plan_free(plan *plan);
/* Returns why this mode cannot run these words, or NULL. */
const char *plan_refusal(word *first);
/* Whether they have ON CONFLICT, OR IGNORE or the like. */
bool plan_resolves_conflicts(word *first);

/* locking_clause.c: takes such clauses out of the words, into the plan. Returns why it cannot, or NULL. */
const char *locking_clauses_read(engine *engine, plan *plan, words *words);

/* changes.c */
bool changes_watch(engine *engine);
ao_sql_value *values_copy(const ao_sql_value *values, size_t count);
bool change_touches(const change *change, int column);
/* The lock that it needs. */
lock change_lock(const change *change);
void changes_cut(changes *changes, size_t count);
/* Leaves `from` empty. */
void changes_move(changes *to, changes *from);

/* view.c */
/* Opens the view of that much of the history with the session's first `own` changes. */
void view_open(session *session, size_t history, size_t own);
void view_close(engine *engine);
void view_commit(engine *engine);
/* Makes the changes from `first` on. Returns the one that breaks a constraint, or NULL. */
const change *view_apply(engine *engine, const changes *changes, size_t first);
void view_set_quiet(engine *engine, bool is_quiet);
/* The rows in the way of the change's new row. The view is left without them. */
void view_find_rivals(engine *engine, const change *change, locks *out);
bool view_has_row(const relation *table, int64_t rowid);

/* locks.c */
void locks_add_functions(engine *engine);
/* Another session whose lock is in the way, or NULL. */
session *locks_holder(session *asker, lock wanted);
/* Another session that has changed the row, or NULL. */
session *locks_writer(session *asker, lock row);
/* Whether a commit after the session's snapshot has changed the row in a way that conflicts with the lock. */
bool locks_is_outdated(const session *session, lock wanted);
/* Whether such a commit has deleted the row, or changed one of its keys. */
bool locks_has_lost_key(const session *session, lock row);
bool locks_take_for_change(session *session, change *change);
/* Locks the row as the session sees it. */
bool locks_take(session *session, lock wanted);
/* Locks it as it is now. */
bool locks_take_latest(session *session, lock wanted);

/* unique_keys.c and foreign_keys.c. The statement's changes are the transaction's, from `first` on. */
bool unique_keys_check_attempts(session *session, const plan *plan, size_t first);
bool unique_keys_check_changes(session *session, const plan *plan, size_t first);
bool foreign_keys_read(engine *engine);
bool foreign_keys_check(session *session, size_t first, bool is_deferred);

/* statement.c */
/* Runs the first request's execution. What it gave is then the engine's outcome. */
bool statement_run(session *session, const plan *plan);
/* Whether it would give the same if it ran after the latest commit. */
bool statement_is_valid(session *session, execution *execution);
void execution_free(execution *execution);
void outcome_clear(outcome *outcome);

/* transaction.c */
void transaction_begin(session *session);
/* How much of the history its statements see. */
size_t transaction_sees(const session *session);
bool transaction_is_behind(const session *session);
bool transaction_commit(session *session);
/* Drops what it has not committed, releases its locks, and leaves the session in that state. */
void transaction_end(session *session, session_state state);

/* request.c */
request *request_make(const char *type, const value_list *payload);
void request_free(request *request);
/* Goes on with the session's first request. */
bool request_run(session *session);

/* sessions.c. The first three return false. */
bool session_fail(session *session, const char *sqlstate, const char *message);
bool session_fail_as_outdated(session *session, const relation *table);
bool session_await(session *waiter, session *holder);
/* Ends its transaction if its client has crashed, as the closed connection would. Returns whether it did. */
bool session_drop_if_orphaned(session *session);
/* Runs every request that can go on. */
void sessions_serve(engine *engine);
void sessions_free(engine *engine);

#endif
