/* SQLite checks a foreign key in the statement's view. As in PostgreSQL, it is kept against other
 * transactions by a lock on the parent, and by a look at the latest children. */
#include "engine.h"

/* ---- Reading them from the schema ---- */

/* No pragma says this. SQLite numbers a table's foreign keys from the last. */
static bool is_deferred(const engine *engine, const relation *child, int id) {
    sqlite3_stmt *table = sql_prepare(
        engine->database, "SELECT sql FROM sqlite_master WHERE name = %Q AND type = 'table'", child->name);
    words words = {0};
    words_read(&words, sqlite3_step(table) == SQLITE_ROW ? (const char *)sqlite3_column_text(table, 0) : "");
    bool is_found = false;
    for (size_t at = words.count; at-- > 1 && id >= 0;) {
        word *next = &words.items[at];
        id -= word_is(next, "REFERENCES");
        is_found |= !id && !word_is(next - 1, "NOT") && words_take(&next, "DEFERRABLE INITIALLY DEFERRED");
    }
    words_free(&words);
    sqlite3_finalize(table);
    return is_found;
}

static void compile_queries(const engine *engine, reference *key) {
    char *is_parent = NULL, *is_child = NULL, *is_its_parent = NULL;
    for (size_t at = 0; at < key->child_columns.count; at++) {
        const char *child = key->child->columns.items[key->child_columns.items[at]].name,
                   *parent = key->parent->columns.items[key->parent_columns.items[at]].name;
        is_parent = sqlite3_mprintf("%z AND \"%w\" = ?", is_parent, parent);
        is_child = sqlite3_mprintf("%z AND child.\"%w\" = ?", is_child, child);
        is_its_parent = sqlite3_mprintf("%z AND parent.\"%w\" = child.\"%w\"", is_its_parent, parent, child);
    }
    key->find_parent =
        sql_prepare(engine->database, "SELECT _rowid_ FROM \"%w\" WHERE 1 %z", key->parent->name, is_parent);
    key->find_orphan = sql_prepare(engine->database,
                                   "SELECT _rowid_ FROM \"%w\" AS child WHERE NOT EXISTS "
                                   "(SELECT 1 FROM \"%w\" AS parent WHERE 1 %z) %z",
                                   key->child->name, key->parent->name, is_its_parent, is_child);
}

/* Each row is one column of a key. False if its parent is not there. */
static bool add_column(engine *engine, const relation *child, sqlite3_stmt *row) {
    enum { ID, PLACE, PARENT, FROM, TO, HAS_ACTION };
    const relation *parent = catalog_find(engine, (const char *)sqlite3_column_text(row, PARENT));
    int to = parent ? relation_column(parent, (const char *)sqlite3_column_text(row, TO)) : -1;
    if (to < 0) return false;
    if (!sqlite3_column_int(row, PLACE))
        vector_add(engine->references,
                   (reference){child, parent,
                               .is_deferred = is_deferred(engine, child, sqlite3_column_int(row, ID)),
                               .has_action = sqlite3_column_int(row, HAS_ACTION)});
    reference *key = &engine->references.items[engine->references.count - 1];
    vector_add(key->child_columns, relation_column(child, (const char *)sqlite3_column_text(row, FROM)));
    vector_add(key->parent_columns, to);
    return true;
}

bool foreign_keys_read(engine *engine) {
    FOR_EACH(child, engine->tables) {
        sqlite3_stmt *row = sql_prepare(
            engine->database,
            "SELECT id, seq, \"table\", \"from\", "
            "coalesce(\"to\", (SELECT name FROM pragma_table_info(list.\"table\") WHERE pk = list.seq + 1)), "
            "on_delete NOT IN ('NO ACTION', 'RESTRICT') OR on_update NOT IN ('NO ACTION', 'RESTRICT') "
            "FROM pragma_foreign_key_list(%Q) AS list ORDER BY id, seq",
            child->name);
        bool is_valid = true;
        while (is_valid && sqlite3_step(row) == SQLITE_ROW) is_valid = add_column(engine, child, row);
        sqlite3_finalize(row);
        if (is_valid) continue;
        ao_end_run(engine->database->site, AO_MISTAKE, NULL,
                   "in the database's schema: \"%s\" refers to a table or a key that is not there",
                   child->name);
        return false;
    }
    FOR_EACH(key, engine->references) compile_queries(engine, key);
    return true;
}

/* ---- Keeping them ---- */

static bool touches(const change *change, const column_list *columns) {
    FOR_EACH(column, *columns)
        if (change_touches(change, *column)) return true;
    return false;
}

static bool takes_a_parent(const change *change, const reference *key) {
    return change->table == key->child && change->after && touches(change, &key->child_columns);
}

static bool gives_up_a_key(const change *change, const reference *key) {
    return change->table == key->parent && change->before && touches(change, &key->parent_columns);
}

/* The rowid that the query gives for those columns of the row, or 0. */
static int64_t find_row(sqlite3_stmt *query, const ao_sql_value *row, const column_list *columns) {
    FOR_EACH(column, *columns) sql_bind(query, (int)(column - columns->items) + 1, &row[*column]);
    int64_t rowid = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    sqlite3_clear_bindings(query);
    return rowid;
}

static bool fail_as_broken(session *session) {
    return session_fail(session, "23503", BROKEN_REFERENCE);
}

static bool lock_parent(session *session, const reference *key, const change *change) {
    int64_t parent = find_row(key->find_parent, change->after, &key->child_columns);
    if (parent) return locks_take(session, (lock){key->parent, parent, .mode = LOCK_KEY_SHARE});
    return !find_row(key->find_orphan, change->after, &key->child_columns) || fail_as_broken(session);
}

/* A child that is being deleted is waited for. One that the snapshot hid has missed the key's action. */
static bool leave_no_orphan(session *session, const reference *key, const change *change) {
    int64_t orphan = find_row(key->find_orphan, change->before, &key->parent_columns);
    if (!orphan) return true;
    if (!locks_take_latest(session, (lock){key->child, orphan, .mode = LOCK_KEY_SHARE})) return false;
    return key->has_action && transaction_is_behind(session) ? session_fail_as_outdated(session, key->child)
                                                             : fail_as_broken(session);
}

typedef struct side {
    bool (*concerns)(const change *change, const reference *key);
    bool (*check)(session *session, const reference *key, const change *change);
    size_t history;
} side;

static bool check_side(session *session, size_t first, bool is_deferred, side side) {
    const changes *changes = &session->transaction.changes;
    bool is_open = false, passed = true;
    FOR_EACH(key, session->engine->references)
        for (size_t at = first; passed && key->is_deferred == is_deferred && at < changes->count; at++) {
            if (!side.concerns(&changes->items[at], key)) continue;
            if (!is_open) view_open(session, side.history, changes->count);
            is_open = true;
            passed = side.check(session, key, &changes->items[at]);
        }
    view_close(session->engine);
    return passed;
}

bool foreign_keys_check(session *session, size_t first, bool is_deferred) {
    return check_side(session, first, is_deferred,
                      (side){takes_a_parent, lock_parent, transaction_sees(session)}) &&
           check_side(session, first, is_deferred,
                      (side){gives_up_a_key, leave_no_orphan, session->engine->history.count});
}
