/* Makes SQLite show, until the view is closed, what one transaction sees. */
#include "engine.h"

#include <stdlib.h>

static int run(sqlite3_stmt *compiled) {
    int status = sqlite3_step(compiled);
    sqlite3_reset(compiled);
    return status;
}

/* SQLite compiles every statement again after a switch, so a schema that needs none is spared it. */
void view_set_quiet(engine *engine, bool is_quiet) {
    if (is_quiet == engine->is_quiet || !(engine->has_triggers || engine->references.count)) return;
    engine->is_quiet = is_quiet;
    database_set_quiet(engine->database, is_quiet);
}

static bool write_row(engine *engine, sqlite3_stmt *compiled, int64_t rowid, const ao_sql_value *row) {
    view_set_quiet(engine, true);
    sqlite3_bind_int64(compiled, 1, rowid);
    for (int place = 2; row && place <= sqlite3_bind_parameter_count(compiled); place++)
        sql_bind(compiled, place, &row[place - 2]);
    int status = run(compiled);
    sqlite3_clear_bindings(compiled);
    return status == SQLITE_DONE;
}

static bool turn_row(engine *engine, const change *change, const ao_sql_value *from, const ao_sql_value *to) {
    const relation *table = change->table;
    return write_row(engine, !from ? table->insert : to ? table->update : table->remove, change->rowid, to);
}

/* The checks of locks and keys rule this out, unless a constraint gives another answer each time. */
static void report_misfit(const engine *engine, const change *change) {
    ao_end_run(engine->database->site, AO_MISTAKE, NULL,
               "a row of \"%s\" was accepted once and is refused when it is written again: %s",
               change->table->name, sqlite3_errmsg(engine->connection));
}

void view_open(session *session, size_t history, size_t own) {
    engine *engine = session->engine;
    run(engine->begin);
    for (size_t at = engine->history.count; at-- > history;) {
        const change *later = &engine->history.items[at];
        if (!turn_row(engine, later, later->after, later->before)) report_misfit(engine, later);
    }
    const change *misfit =
        view_apply(engine, &(changes){session->transaction.changes.items, .count = own}, 0);
    if (misfit) report_misfit(engine, misfit);
}

const change *view_apply(engine *engine, const changes *changes, size_t first) {
    for (size_t at = first; at < changes->count; at++) {
        const change *change = &changes->items[at];
        if (!turn_row(engine, change, change->before, change->after)) return change;
    }
    return NULL;
}

/* A statement with OR ROLLBACK has closed it already. */
void view_close(engine *engine) {
    if (!sqlite3_get_autocommit(engine->connection)) run(engine->rollback);
}

void view_commit(engine *engine) {
    if (run(engine->commit) == SQLITE_DONE) return;
    ao_end_run(engine->database->site, AO_MISTAKE, NULL, "the database cannot commit: %s",
               sqlite3_errmsg(engine->connection));
    view_close(engine);
}

/* Only SQLite knows what its indexes take for equal, so it is asked to make room for the row. */
void view_find_rivals(engine *engine, const change *change, locks *out) {
    const relation *table = change->table;
    ao_sql_value *row = values_copy(change->after, table->columns.count);
    /* An id that has yet to be drawn is in nobody's way, and must not be drawn here. */
    if (table->draws_ids && !row[table->id_column].type) row[table->id_column] = AO_INT(INT64_MIN);
    if (change->rowid) write_row(engine, table->remove, change->rowid, NULL);
    engine->replaced = out;
    write_row(engine, table->replace, 0, row);
    engine->replaced = NULL;
    write_row(engine, table->remove, 0, NULL);
    free(row);
}

bool view_has_row(const relation *table, int64_t rowid) {
    sqlite3_bind_int64(table->exists, 1, rowid);
    return run(table->exists) == SQLITE_ROW;
}
