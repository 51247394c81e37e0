/* Runs one request as a transaction. */
#include "database.h"

#include <anyorder/host.h>

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_REPLY_SIZE = 64 << 20 };

typedef struct transaction {
    database *database;
    ao_site site;
    ao_sql request;
    size_t next_value, most_values;
    bool writes;
    int64_t changes, width;
    wire *rows;
    char *error;
} transaction;

static bool is_built_in_table(const char *name) {
    return !sqlite3_strlike("json%each", name, 0) || !sqlite3_strlike("json%tree", name, 0) ||
           !sqlite3_strnicmp(name, "pragma_", 7) || !sqlite3_stricmp(name, "dbstat");
}

/* What these change would outlast the run, or split the transaction. */
static int authorize(void *user, int action, const char *first, const char *second, const char *schema,
                     const char *trigger) {
    (void)second, (void)trigger;
    database *database = user;
    if (action == SQLITE_READ && is_built_in_table(first)) database->points_into_schema = true;
    if (!database->is_guarded) return SQLITE_OK;
    /* The new table may be STRICT or virtual. */
    if (action == SQLITE_CREATE_TABLE || action == SQLITE_CREATE_VTABLE) database->points_into_schema = true;
    bool is_temporary = action == SQLITE_INSERT && schema && !strcmp(schema, "temp");
    bool escapes = action == SQLITE_TRANSACTION || action == SQLITE_ATTACH || action == SQLITE_PRAGMA;
    return is_temporary || escapes ? SQLITE_DENY : SQLITE_OK;
}

void sql_request_guard(database *database) {
    sqlite3_set_authorizer(database->connection, authorize, database);
}

sqlite3_stmt *sql_prepare(const database *database, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *compiled = NULL;
    sqlite3_prepare_v2(database->connection, sql, -1, &compiled, NULL);
    sqlite3_free(sql);
    return compiled;
}

bool sql_refuse(ao_site site, const char *why, const char *sql) {
    ao_end_run(site, AO_MISTAKE, NULL, "%s, in the SQL: %.300s", why, sql);
    return false;
}

static bool refuse(const transaction *transaction, const char *why) {
    return sql_refuse(transaction->site, why, transaction->request.sql);
}

/* The first statement of `sql`. NULL comes with a mistake. */
static const statement *compile(const transaction *transaction, const char *sql, bool is_models) {
    database *database = transaction->database;
    size_t size = strlen(sql);
    statement *slot = &database->statements[XXH3_64bits_withSeed(sql, size, is_models) % CACHED_STATEMENTS];
    if (slot->sql && slot->is_models == is_models && !strcmp(slot->sql, sql)) return slot;
    sqlite3_stmt *compiled;
    const char *rest;
    database->is_guarded = is_models;
    int status =
        sqlite3_prepare_v3(database->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &compiled, &rest);
    database->is_guarded = false;
    if (status) {
        refuse(transaction, strstr(sqlite3_errmsg(database->connection), "not authorized")
                                ? "a request is one transaction on the schema's tables, with no "
                                  "BEGIN, COMMIT, PRAGMA, ATTACH or TEMP; to keep one open across requests, "
                                  "give the database an isolation level with the setting \"isolation\""
                                : sqlite3_errmsg(database->connection));
        return NULL;
    }
    sqlite3_finalize(slot->compiled);
    *slot = (statement){memcpy(ao_allocate(slot->sql, size + 1), sql, size + 1), (size_t)(rest - sql),
                        compiled, is_models};
    return slot;
}

void sql_bind(sqlite3_stmt *compiled, int place, const ao_sql_value *value) {
    if (value->type == AO_SQL_INT)
        sqlite3_bind_int64(compiled, place, value->integer);
    else if (value->type == AO_SQL_REAL)
        sqlite3_bind_double(compiled, place, value->real);
    else if (value->type == AO_SQL_TEXT)
        sqlite3_bind_text(compiled, place, value->bytes, value->size ? (int)value->size : -1, SQLITE_STATIC);
    else if (value->type == AO_SQL_BLOB)
        sqlite3_bind_blob64(compiled, place, value->bytes, value->size, SQLITE_STATIC);
}

static bool bind_values(transaction *transaction, sqlite3_stmt *compiled) {
    int count = sqlite3_bind_parameter_count(compiled);
    /* A statement whose last parameter is `?N` has nameless ones for the numbers that it leaves out. */
    bool is_numbered = count && sqlite3_bind_parameter_name(compiled, count);
    for (int place = 1; place <= count; place++) {
        const char *name = sqlite3_bind_parameter_name(compiled, place);
        if (name && *name != '?') return refuse(transaction, "parameters are written ? or ?N");
        size_t at = is_numbered ? (size_t)place - 1 : transaction->next_value++;
        if (at >= transaction->request.count) return refuse(transaction, TOO_FEW_VALUES);
        if (at >= transaction->most_values) transaction->most_values = at + 1;
        sql_bind(compiled, place, &transaction->request.values[at]);
    }
    return true;
}

int sql_step_rows(sqlite3_stmt *compiled, wire *rows) {
    int width = sqlite3_column_count(compiled), status;
    for (int column = 0; column < width; column++)
        wire_add(rows, AO_TEXT(sqlite3_column_name(compiled, column)));
    while ((status = sqlite3_step(compiled)) == SQLITE_ROW && rows->size <= MAX_REPLY_SIZE)
        for (int column = 0; column < width; column++)
            wire_add(rows, sql_value_of(sqlite3_column_value(compiled, column)));
    return status;
}

static bool step_through(transaction *transaction, sqlite3_stmt *compiled) {
    sqlite3 *connection = transaction->database->connection;
    int width = sqlite3_column_count(compiled);
    int64_t changes_before = sqlite3_total_changes(connection);
    if (width) transaction->rows->size = 0, transaction->width = width;
    int status = sql_step_rows(compiled, transaction->rows);
    if (status == SQLITE_ROW) return refuse(transaction, TOO_MANY_ROWS);
    if (status == SQLITE_ERROR) return refuse(transaction, sqlite3_errmsg(connection));
    if (status != SQLITE_DONE) transaction->error = sqlite3_mprintf("%s", sqlite3_errmsg(connection));
    if (sqlite3_total_changes(connection) != changes_before)
        transaction->changes += sqlite3_changes(connection);
    return status == SQLITE_DONE;
}

static bool run_statement(transaction *transaction, sqlite3_stmt *compiled) {
    transaction->writes |= !sqlite3_stmt_readonly(compiled);
    if (transaction->writes && !transaction->database->is_handling)
        return refuse(transaction, "a check only reads");
    bool ran = bind_values(transaction, compiled) && step_through(transaction, compiled);
    sqlite3_reset(compiled);
    sqlite3_clear_bindings(compiled);
    return ran;
}

static bool run_all(transaction *transaction, const char *sql, bool is_models) {
    while (*sql) {
        const statement *statement = compile(transaction, sql, is_models);
        if (!statement || (statement->compiled && !run_statement(transaction, statement->compiled)))
            return false;
        sql += statement->size;
    }
    return true;
}

bool sql_request_run(database *database, ao_site site, ao_sql request, wire *reply) {
    static wire rows;
    transaction transaction = {.database = database, .site = site, .request = request, .rows = &rows};
    database_refresh(database);
    database->token_acts.size = rows.size = 0;
    bool committed = run_all(&transaction, "BEGIN", false) &&
                     run_all(&transaction, request.sql ? request.sql : "", true) &&
                     (transaction.most_values == request.count || refuse(&transaction, TOO_MANY_VALUES)) &&
                     run_all(&transaction, "COMMIT", false);
    if (!committed) sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    const char *error = transaction.error ? transaction.error : "refused";
    sql_reply_write(reply,
                    (ao_sql_rows){request.tag, committed ? NULL : error, transaction.changes,
                                  .width = (size_t)transaction.width},
                    &rows);
    sqlite3_free(transaction.error);
    return committed && (transaction.writes || database->token_acts.size);
}
