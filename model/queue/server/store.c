/* The jobs and the ledger, in SQLite. */
#include "queued.h"

#include <poll.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static sqlite3 *database;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void store_lock(void) {
    pthread_mutex_lock(&mutex);
}

void store_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

/* Frees the statements. */
static int run(char *statements) {
    int result = sqlite3_exec(database, statements, NULL, NULL, NULL);
    sqlite3_free(statements);
    if (result != SQLITE_OK) fprintf(stderr, "store: %s\n", sqlite3_errmsg(database));
    if (!sqlite3_get_autocommit(database)) sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) exit(1);
    return result;
}

void store_open(const char *path, const char *journal_mode) {
    static const char schema[] = "PRAGMA synchronous = %s; PRAGMA journal_mode = %s; BEGIN;"
                                 "CREATE TABLE IF NOT EXISTS jobs (id INTEGER PRIMARY KEY, amount, state);"
                                 "CREATE TABLE IF NOT EXISTS ledger (id, amount);"
                                 "CREATE TABLE IF NOT EXISTS changes AS SELECT 0 AS count; COMMIT";
    while (sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                           NULL) ||
           run(sqlite3_mprintf(schema, has_bug("no-sync") ? "OFF" : "FULL", journal_mode))) {
        sqlite3_close(database);
        poll(NULL, 0, 100);
    }
}

/* A repeated request may find its work done by a process that was killed before it could sync. Counting
 * changes makes even that transaction write, and so sync. */
bool store_change(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int result = run(sqlite3_mprintf("BEGIN; %z; UPDATE changes SET count = count + 1; COMMIT",
                                     sqlite3_vmprintf(format, arguments)));
    va_end(arguments);
    return result == SQLITE_OK || (result == SQLITE_FULL && has_bug("full-is-fine"));
}

bool store_read(const char *query, bool (*visit)(long id, long amount, void *user), void *user) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, query, -1, &statement, NULL)) return false;
    while (sqlite3_step(statement) == SQLITE_ROW &&
           visit(sqlite3_column_int64(statement, 0), sqlite3_column_int64(statement, 1), user))
        continue;
    return sqlite3_finalize(statement) == SQLITE_OK;
}
