/* What the files of the database node share. */
#ifndef PARTS_DATABASE_H
#define PARTS_DATABASE_H

#include "sql_wire.h"

#include <anyorder/host.h>

#include <sqlite3.h>

/* In the node's store from the run's first write on. Without it, what SQLite holds is from an earlier run. */
#define WRITTEN_KEY "sqlite"

enum { CACHED_STATEMENTS = 256, DEFAULT_DECIMALS = 6, MOST_DECIMALS = 17 };

typedef struct statement {
    char *sql; /* from this statement to the end of its request */
    size_t size;
    sqlite3_stmt *compiled;
    bool is_models;
} statement;

typedef struct table {
    char *name;
    sqlite3_stmt *select;
    int key; /* the column, or -1 */
} table;

typedef struct image {
    unsigned char *bytes;
    sqlite3_int64 size;
} image;

typedef struct engine engine;

typedef struct database {
    ao_node *node;
    ao_site site; /* that added it */
    sqlite3 *connection;
    sqlite3_vfs file_system; /* whose clock is the node's */
    char file_system_name[32];
    engine *engine; /* NULL without an isolation level */
    image from_schema, from_snapshot;
    uint64_t snapshot_hash; /* of the snapshot that runs start from; 0 if there is none */
    uint64_t schema_hash;
    int decimals;
    bool has_foreign_keys;
    /* Statements do for the engine's hook and for STRICT tables, and virtual tables such as json_each do. */
    bool points_into_schema;
    bool is_stale;    /* a run may have begun since it was last used */
    bool has_changed; /* since a run's start */
    bool is_handling; /* a request from a node */
    bool is_checking; /* one from a check */
    bool is_guarded;  /* the model's SQL is being compiled */
    table *tables;
    size_t table_count;
    statement statements[CACHED_STATEMENTS];
    wire token_acts; /* of the request under way */
    struct database *next;
} database;

/* Makes the database that of the run under way. */
void database_refresh(database *database);
/* Makes what it now holds outlast a crash. It counts from the node's next commit. False if that was done. */
bool database_keep(database *database, ao_site site);
/* Once the schema has run, these note what it needs of a reset, and then what runs start with. */
void database_note_settings(database *database);
void database_note_start(database *database);
/* The node's hook for the start of a run, and for a crash. */
void database_reset(ao_node *node, void *user);
/* Replaces all that it holds. Returns why it cannot, or NULL. */
const char *database_restore(database *database, const void *bytes, size_t size);
/* Turns triggers and foreign keys off or on: rows that are put back have had their consequences already. */
void database_set_quiet(database *database, bool is_quiet);

/* Notes the schema as runs start with it. */
void sql_snapshot_prepare(database *database);
void sql_snapshot_save(ao_node *node, void *user, ao_snapshot *out);
/* Of the snapshot in the node's store; 0 if there is none. */
uint64_t sql_snapshot_hash(const database *database);
/* Puts that snapshot in the place of the schema's rows. False comes with a mistake. */
bool sql_snapshot_load(database *database);

/* Runs the request as one transaction, and writes the reply. Returns whether it committed a write. */
bool sql_request_run(database *database, ao_site site, ao_sql request, wire *reply);
void sql_request_guard(database *database);
/* Compiles SQL of anyorder's own, from a format of sqlite3_mprintf(). NULL if it does not compile. */
sqlite3_stmt *sql_prepare(const database *database, const char *format, ...);

void sql_bind(sqlite3_stmt *compiled, int place, const ao_sql_value *value);
/* Adds the names of the statement's columns, and its rows. Returns SQLITE_ROW if those are too many. */
int sql_step_rows(sqlite3_stmt *compiled, wire *rows);
/* Ends the run with a mistake, and returns false. */
bool sql_refuse(ao_site site, const char *why, const char *sql);
#define TOO_MANY_ROWS "the rows are more than the limit of 64 MiB"
#define TOO_FEW_VALUES "there are more parameters than values"
#define TOO_MANY_VALUES "there are more values than parameters"

typedef struct sql_function {
    const char *name;
    int arguments;
    void (*call)(sqlite3_context *call, int count, sqlite3_value **arguments);
} sql_function;

/* Opens the connection, with the simulation's clock and functions. */
bool sql_functions_open(database *database);
/* The list ends with {0}. */
void sql_functions_define(const database *database, const sql_function *functions, void *user);
ao_sql_value sql_value_of(sqlite3_value *value);
void sql_functions_count_tokens(const database *database, ao_site site, const wire *token_acts);

/* False comes with a mistake. */
bool sql_fields_add_table(database *database, ao_site site, const char *name, size_t size);
void sql_fields_write_value(ao_fields *out, const char *name, ao_sql_value value, int decimals);
void sql_fields_write(ao_node *node, ao_fields *out);

#endif
