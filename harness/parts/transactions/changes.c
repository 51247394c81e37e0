/* Notes the rows that a statement changes, and those that it tries to write. */
#include "engine.h"

#include <stdlib.h>

ao_sql_value *values_copy(const ao_sql_value *values, size_t count) {
    size_t size = count * sizeof *values + 1;
    for (size_t at = 0; at < count; at++) size += values[at].bytes ? values[at].size + 1 : 0;
    ao_sql_value *copy = ao_allocate(NULL, size);
    char *bytes = (char *)(copy + count);
    for (size_t at = 0; at < count; at++) {
        copy[at] = values[at];
        if (!values[at].bytes) continue;
        copy[at].bytes = memcpy(bytes, values[at].bytes, values[at].size);
        bytes += values[at].size;
        *bytes++ = 0;
    }
    return copy;
}

static double number_of(const ao_sql_value *value) {
    return value->type == AO_SQL_INT ? (double)value->integer : value->real;
}

/* SQLite gives a whole REAL as either kind of number. */
static bool are_equal(const ao_sql_value *first, const ao_sql_value *second) {
    if (first->type != second->type)
        return first->type && second->type && !first->bytes && !second->bytes &&
               number_of(first) == number_of(second);
    if (first->bytes) return first->size == second->size && !memcmp(first->bytes, second->bytes, first->size);
    return first->integer == second->integer && first->real == second->real;
}

bool change_touches(const change *change, int column) {
    return !change->before || !change->after || !are_equal(&change->before[column], &change->after[column]);
}

lock change_lock(const change *change) {
    const relation *table = change->table;
    bool changes_key = !change->after;
    for (size_t at = 0; at < table->columns.count && !changes_key; at++)
        changes_key = table->columns.items[at].is_key && change_touches(change, (int)at);
    return (lock){table, change->rowid, changes_key ? LOCK_UPDATE : LOCK_NO_KEY_UPDATE, .is_written = true};
}

void changes_cut(changes *changes, size_t count) {
    while (changes->count > count) {
        change *last = &changes->items[--changes->count];
        free(last->before), free(last->after);
    }
}

void changes_move(changes *to, changes *from) {
    FOR_EACH(change, *from) vector_add(*to, *change);
    from->count = 0;
}

/* The triggers of catalog.c call it with a table's number, a rowid and the row, in pieces if that is wide.
 * An attempt has no `before`, and a rowid of 0 unless it is an update. */
static void note_attempt(sqlite3_context *call, int count, sqlite3_value **arguments) {
    static wire pieces;
    static value_list row;
    engine *engine = sqlite3_user_data(call);
    size_t number = count > 2 ? (size_t)sqlite3_value_int64(arguments[0]) : SIZE_MAX;
    if (!engine->running || number >= engine->tables.count) return;
    const relation *table = &engine->tables.items[number];
    for (int at = 2; at < count; at++) wire_add(&pieces, sql_value_of(arguments[at]));
    wire_read(&row, pieces.bytes, pieces.size);
    if (row.count < table->columns.count) return;
    outcome *outcome = &engine->outcome;
    vector_add(outcome->attempts, (change){table, sqlite3_value_int64(arguments[1]),
                                           .after = values_copy(row.items, row.count)});
    if (table->draws_ids && !row.items[table->id_column].type) outcome->attempt_lacks_id = true;
    pieces.size = 0;
}

#ifdef SQLITE_ENABLE_PREUPDATE_HOOK

static ao_sql_value *read_row(const engine *engine, const relation *table,
                              int (*read)(sqlite3 *connection, int column, sqlite3_value **value)) {
    static value_list row;
    row.count = 0;
    for (size_t at = 0; at < table->columns.count; at++) {
        sqlite3_value *value;
        value_list_add(&row,
                       read(engine->connection, (int)at, &value) ? (ao_sql_value){0} : sql_value_of(value));
    }
    return values_copy(row.items, row.count);
}

/* SQLite's own choice is free only in this view, so the row gets one that no transaction has had. */
static int64_t new_rowid(engine *engine) {
    int64_t rowid;
    if (draws_repeat(engine, &engine->last_rowid, &rowid)) return rowid;
    rowid = ++engine->last_rowid;
    draws_note(engine, &engine->last_rowid, rowid);
    return rowid;
}

static int64_t lasting_rowid(const outcome *outcome, const relation *table, int64_t rowid_in_view) {
    for (size_t at = outcome->has_inserted ? outcome->changes.count : 0; at--;) {
        const change *earlier = &outcome->changes.items[at];
        if (!earlier->before && earlier->table == table && earlier->rowid_in_view == rowid_in_view)
            return earlier->rowid;
    }
    return rowid_in_view;
}

/* An attempt that ends in a change says nothing more than the change. One that is left of an update names
 * a row that was there before the statement, or else none that anybody else knows. */
static void forget_attempt(changes *attempts, const change *made) {
    const change *last = attempts->count ? &attempts->items[attempts->count - 1] : NULL;
    if (last && last->table == made->table && last->rowid == (made->before ? made->rowid_in_view : 0))
        changes_cut(attempts, attempts->count - 1);
}

static void note_insert(engine *engine, const change *made) {
    int id = made->table->id_column;
    engine->outcome.has_inserted = true;
    if (id < 0 || made->after[id].type != AO_SQL_INT || sqlite3_preupdate_depth(engine->connection)) return;
    engine->outcome.inserted_id = made->after[id].integer;
}

static void note_change(void *user, sqlite3 *connection, int verb, const char *schema, const char *name,
                        sqlite3_int64 old_rowid, sqlite3_int64 new_rowid_in_view) {
    (void)connection, (void)schema;
    engine *engine = user;
    const relation *table = engine->running || engine->replaced ? catalog_find(engine, name) : NULL;
    if (table && engine->replaced && verb == SQLITE_DELETE)
        vector_add(*engine->replaced, (lock){table, .rowid = old_rowid});
    if (!table || !engine->running) return;
    change made = {table, .rowid_in_view = verb == SQLITE_INSERT ? new_rowid_in_view : old_rowid};
    made.rowid =
        verb == SQLITE_INSERT ? new_rowid(engine) : lasting_rowid(&engine->outcome, table, old_rowid);
    if (verb != SQLITE_INSERT) made.before = read_row(engine, table, sqlite3_preupdate_old);
    if (verb != SQLITE_DELETE) made.after = read_row(engine, table, sqlite3_preupdate_new);
    if (made.after) forget_attempt(&engine->outcome.attempts, &made);
    if (made.after && !made.before) note_insert(engine, &made);
    vector_add(engine->outcome.changes, made);
}

#endif

bool changes_watch(engine *engine) {
    sql_functions_define(engine->database, (const sql_function[]){{"ao_attempt", -1, note_attempt}, {0}},
                         engine);
#ifdef SQLITE_ENABLE_PREUPDATE_HOOK
    sqlite3_preupdate_hook(engine->connection, note_change, engine);
    return true;
#else
    ao_end_run(engine->database->site, AO_MISTAKE, NULL,
               "an isolation level needs an SQLite that was built with SQLITE_ENABLE_PREUPDATE_HOOK");
    return false;
#endif
}
