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

typedef struct database {
    ao_node *node;
    ao_site site; /* that added it */
    sqlite3 *connection;
    image from_schema, from_snapshot;
    uint64_t snapshot_hash; /* of the snapshot that runs start from; 0 if there is none */
    int schema_version;
    int decimals;
    bool has_foreign_keys;
    bool is_stale;    /* a run may have begun since it was last used */
    bool has_changed; /* since a run's start */
    bool is_handling; /* a request from a node, and not a check's */
    bool is_guarded;  /* the model's SQL is being compiled */
    table *tables;
    size_t table_count;
    statement statements[CACHED_STATEMENTS];
    wire token_acts; /* of the request under way */
    struct database *next;
} database;

/* Makes the database that of the run under way. */
void database_refresh(database *database);
/* Makes what it now holds outlast a crash. It counts from the node's next commit. */
void database_keep(database *database, ao_site site);
bool database_restore(database *database, const void *bytes, size_t size);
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

/* The file system to open connections with, whose clock is the simulation's. */
const char *sql_functions_file_system(void);
ao_sql_value sql_value_of(sqlite3_value *value);
void sql_functions_add(database *database);
void sql_functions_count_tokens(database *database, ao_site site);

/* False comes with a mistake. */
bool sql_fields_add_table(database *database, ao_site site, const char *name, size_t size);
void sql_fields_write_value(ao_fields *out, const char *name, ao_sql_value value, int decimals);
void sql_fields_write(ao_node *node, ao_fields *out);

#endif
