/* What the files of the database node share. */
#ifndef PARTS_DATABASE_H
#define PARTS_DATABASE_H

#include "sql_wire.h"

#include <sqlite3.h>

enum { CACHED_STATEMENTS = 256 };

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

typedef struct database {
    ao_node *node;
    sqlite3 *connection;
    unsigned char *image; /* as the schema left it */
    sqlite3_int64 image_size;
    bool has_changed;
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

/* Runs the request as one transaction, and writes the reply. Returns whether it committed a write. */
bool sql_request_run(database *database, ao_site site, ao_sql request, wire *reply);
void sql_request_guard(database *database);

/* The file system to open connections with, whose clock is the simulation's. */
const char *sql_functions_file_system(void);
ao_sql_value sql_value_of(sqlite3_value *value);
void sql_functions_add(database *database);
void sql_functions_count_tokens(database *database, ao_site site);

/* False comes with a mistake. */
bool sql_fields_add_table(database *database, ao_site site, const char *name, size_t size);
void sql_fields_write_value(ao_fields *out, const char *name, ao_sql_value value);
void sql_fields_write(ao_node *node, ao_fields *out);

#endif
