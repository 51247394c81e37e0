/* Learns the schema's tables, and compiles the statements that put their rows back. In those, ?1 is the
 * rowid and the columns follow. */
#include "engine.h"

#include <stdlib.h>

const relation *catalog_find(const engine *engine, const char *name) {
    FOR_EACH(table, engine->tables)
        if (!sqlite3_stricmp(table->name, name)) return table;
    return NULL;
}

int relation_column(const relation *table, const char *name) {
    FOR_EACH(column, table->columns)
        if (name && !sqlite3_stricmp(column->name, name)) return (int)(column - table->columns.items);
    return -1;
}

static const char *read_columns(const engine *engine, relation *table) {
    enum { NAME, KEY, HIDDEN, DRAWS_IDS };
    enum { VIRTUAL = 2 };
    sqlite3_stmt *row = sql_prepare(
        engine->database,
        "SELECT name, pk, hidden, dflt_value GLOB 'ao_next_id(*' FROM pragma_table_xinfo(%Q)", table->name);
    const char *why = NULL;
    for (int keys = 0; sqlite3_step(row) == SQLITE_ROW;) {
        int hidden = sqlite3_column_int(row, HIDDEN);
        if (hidden == VIRTUAL) why = "its generated columns must be STORED";
        if (sqlite3_column_int(row, KEY)) table->id_column = keys++ ? -1 : (int)table->columns.count;
        table->draws_ids |= sqlite3_column_int(row, DRAWS_IDS) != 0;
        vector_add(table->columns,
                   (column){sqlite3_mprintf("%s", sqlite3_column_text(row, NAME)), .is_generated = hidden});
    }
    sqlite3_finalize(row);
    return why;
}

static const char *read_keys(const engine *engine, relation *table) {
    enum { COLUMN, IS_PARTIAL, IS_PRIMARY };
    sqlite3_stmt *row = sql_prepare(engine->database,
                                    "SELECT cid, partial, origin = 'pk' FROM pragma_index_list(%Q) AS list, "
                                    "pragma_index_info(list.name) WHERE \"unique\"",
                                    table->name);
    bool has_primary_index = false;
    while (sqlite3_step(row) == SQLITE_ROW) {
        int column = sqlite3_column_int(row, COLUMN);
        if (column >= 0 && (size_t)column < table->columns.count && !sqlite3_column_int(row, IS_PARTIAL))
            table->columns.items[column].is_key = true;
        has_primary_index |= sqlite3_column_int(row, IS_PRIMARY) != 0;
        table->has_unique_index = true;
    }
    sqlite3_finalize(row);
    return table->id_column >= 0 && !has_primary_index ? "write its key's type, INTEGER, without quotes"
                                                       : NULL;
}

static void compile_statements(const engine *engine, relation *table) {
    const database *database = engine->database;
    char *names = sqlite3_mprintf("_rowid_"), *values = sqlite3_mprintf("?1");
    FOR_EACH(column, table->columns) {
        if (column->is_generated) continue;
        names = sqlite3_mprintf("%z, \"%w\"", names, column->name);
        values = sqlite3_mprintf("%z, ?%d", values, (int)(column - table->columns.items) + 2);
    }
    const char *name = table->name;
    table->insert =
        sql_prepare(database, "INSERT OR ABORT INTO \"%w\" (%s) VALUES (%s)", name, names, values);
    table->replace = sql_prepare(database, "REPLACE INTO \"%w\" (%s) VALUES (%s)", name, names, values);
    table->update = sql_prepare(database, "UPDATE OR ABORT \"%w\" SET (%s) = (%s) WHERE _rowid_ = ?1", name,
                                strchr(names, ',') + 1, strchr(values, ',') + 1);
    table->remove = sql_prepare(database, "DELETE FROM \"%w\" WHERE _rowid_ = ?1", name);
    table->exists = sql_prepare(database, "SELECT 1 FROM \"%w\" WHERE _rowid_ = ?1", name);
    sqlite3_free(names), sqlite3_free(values);
}

static bool run_sql(const engine *engine, char *sql) {
    int status = sqlite3_exec(engine->connection, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return !status;
}

/* SQLite's hook tells of the rows that are written. These triggers tell of those that a key keeps out. */
static bool watch_attempts(const engine *engine, const relation *table, const char *verb, const char *rowid) {
    int number = (int)(table - engine->tables.items);
    char *sql = sqlite3_mprintf("CREATE TRIGGER ao_%s_%d BEFORE %s ON \"%w\" BEGIN SELECT ao_attempt(%d, %s",
                                verb, number, verb, table->name, number, rowid);
    enum { VALUES_IN_CALL = 100 }; /* a function takes 127 at most */
    FOR_EACH(column, table->columns) {
        size_t place = (size_t)(column - table->columns.items);
        if (place && place % VALUES_IN_CALL == 0)
            sql = sqlite3_mprintf("%z), ao_attempt(%d, %s", sql, number, rowid);
        sql = sqlite3_mprintf("%z, NEW.\"%w\"", sql, column->name);
    }
    return run_sql(engine, sqlite3_mprintf("%z); END", sql));
}

/* The hook sees NULL in a column that ALTER TABLE added, until the row is written again. */
static bool fill_in_rows(const engine *engine, const relation *table) {
    const column *plain = table->columns.items;
    while (plain->is_generated) plain++;
    return run_sql(
        engine, sqlite3_mprintf("UPDATE \"%w\" SET \"%w\" = \"%w\"", table->name, plain->name, plain->name));
}

static const char *read_table(const engine *engine, relation *table) {
    const char *why = read_columns(engine, table);
    if (!why) why = read_keys(engine, table);
    if (why || !table->columns.count) return why;
    compile_statements(engine, table);
    bool is_ready = table->insert && table->update && fill_in_rows(engine, table) &&
                    (!table->has_unique_index || (watch_attempts(engine, table, "INSERT", "NULL") &&
                                                  watch_attempts(engine, table, "UPDATE", "OLD._rowid_")));
    return is_ready ? NULL : sqlite3_errmsg(engine->connection);
}

bool catalog_read(engine *engine) {
    sqlite3_stmt *row = sql_prepare(
        engine->database, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
    while (sqlite3_step(row) == SQLITE_ROW)
        vector_add(engine->tables,
                   (relation){sqlite3_mprintf("%s", sqlite3_column_text(row, 0)), .id_column = -1});
    sqlite3_finalize(row);
    database_set_quiet(engine->database, true);
    FOR_EACH(table, engine->tables) {
        const char *why = read_table(engine, table);
        if (!why) continue;
        ao_end_run(engine->database->site, AO_MISTAKE, NULL,
                   "the table \"%s\" cannot have an isolation level: %s", table->name, why);
        return false;
    }
    database_set_quiet(engine->database, false);
    return !engine->database->has_foreign_keys || foreign_keys_read(engine);
}

void catalog_free(engine *engine) {
    FOR_EACH(table, engine->tables) {
        sqlite3_stmt *compiled[] = {table->insert, table->replace, table->update, table->remove,
                                    table->exists};
        for (size_t at = 0; at < sizeof compiled / sizeof(sqlite3_stmt *); at++)
            sqlite3_finalize(compiled[at]);
        FOR_EACH(column, table->columns) sqlite3_free(column->name);
        free(table->columns.items);
        sqlite3_free(table->name);
    }
    FOR_EACH(reference, engine->references) {
        sqlite3_finalize(reference->find_parent), sqlite3_finalize(reference->find_orphan);
        free(reference->child_columns.items), free(reference->parent_columns.items);
    }
    FOR_EACH(sequence, engine->sequences) sqlite3_free(sequence->name);
    free(engine->tables.items), free(engine->references.items), free(engine->sequences.items);
}
