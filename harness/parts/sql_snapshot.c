/* The database's part of a snapshot. The key "table NAME" holds what follows INSERT INTO NAME, so that a
 * person can read and write it, and "sequence NAME" the number that it gives next. If requests have changed
 * the schema, "image" holds SQLite's whole file. */
#include "database.h"
#include "transactions/transactions.h"

#include <anyorder/host.h>
#include <anyorder/text.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define TABLE_KEY "table "
#define IMAGE_KEY "image"

static uint64_t schema_hash(const database *database) {
    sqlite3_stmt *row = sql_prepare(database, "SELECT sql FROM sqlite_master");
    uint64_t hash = 0;
    while (sqlite3_step(row) == SQLITE_ROW) {
        const unsigned char *sql = sqlite3_column_text(row, 0);
        if (sql) hash = XXH3_64bits_withSeed(sql, strlen((const char *)sql), hash);
    }
    sqlite3_finalize(row);
    return hash;
}

void sql_snapshot_prepare(database *database) {
    database->schema_hash = schema_hash(database);
}

/* ---- Saving ---- */

static void add_blob(ao_text *out, ao_sql_value value) {
    ao_text_add(out, "x'");
    for (size_t at = 0; at < value.size; at++) ao_text_format(out, "%02x", (unsigned char)value.bytes[at]);
    ao_text_add(out, "'");
}

static void add_text(ao_text *out, ao_sql_value value) {
    if (memchr(value.bytes, 0, value.size)) {
        ao_text_add(out, "CAST(");
        add_blob(out, value);
        ao_text_add(out, " AS TEXT)");
        return;
    }
    char *quoted = sqlite3_mprintf("%Q", value.bytes);
    ao_text_add(out, quoted);
    sqlite3_free(quoted);
}

static void add_real(ao_text *out, double real) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.15g", real);
    if (strtod(digits, NULL) != real) snprintf(digits, sizeof digits, "%.18e", real);
    if (isinf(real))
        ao_text_add(out, real < 0 ? "-9e999" : "9e999");
    else
        ao_text_format(out, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void add_literal(ao_text *out, ao_sql_value value) {
    switch (value.type) {
    case AO_SQL_NULL: ao_text_add(out, "NULL"); break;
    case AO_SQL_INT: ao_text_format(out, "%" PRId64, value.integer); break;
    case AO_SQL_REAL: add_real(out, value.real); break;
    case AO_SQL_TEXT: add_text(out, value); break;
    case AO_SQL_BLOB: add_blob(out, value); break;
    }
}

/* Leaves out generated columns, and adds the rowid where SQL can see one that is no column. */
static void list_columns(const database *database, const char *table, bool has_rowid, ao_text *out) {
    sqlite3_stmt *columns = sql_prepare(
        database,
        "SELECT '_rowid_' WHERE %d AND (NOT EXISTS (SELECT 1 FROM pragma_table_info(%Q) WHERE pk) OR "
        "EXISTS (SELECT 1 FROM pragma_index_list(%Q) WHERE origin = 'pk')) UNION ALL "
        "SELECT printf('`%%s`', replace(name, '`', '``')) FROM pragma_table_info(%Q)",
        has_rowid, table, table, table);
    while (sqlite3_step(columns) == SQLITE_ROW)
        ao_text_format(out, "%s%s", out->size ? ", " : "", sqlite3_column_text(columns, 0));
    sqlite3_finalize(columns);
}

static void save_table(const database *database, const char *table, ao_snapshot *out) {
    ao_text columns = {0}, key = {0}, text = {0};
    bool has_rowid = !sqlite3_table_column_metadata(database->connection, "main", table, "_rowid_", NULL,
                                                    NULL, NULL, NULL, NULL);
    list_columns(database, table, has_rowid && !database->engine, &columns);
    sqlite3_stmt *rows = sql_prepare(database, "SELECT %s FROM \"%w\"%s", columns.bytes, table,
                                     has_rowid ? " ORDER BY _rowid_" : "");
    for (ao_text_clear(&text); sqlite3_step(rows) == SQLITE_ROW; ao_text_add(&text, ")")) {
        ao_text_format(&text, text.size ? ", (" : "(%s) VALUES (", columns.bytes);
        for (int column = 0; column < sqlite3_column_count(rows); column++) {
            if (column) ao_text_add(&text, ", ");
            add_literal(&text, sql_value_of(sqlite3_column_value(rows, column)));
        }
    }
    sqlite3_finalize(rows);
    ao_text_format(&key, TABLE_KEY "%s", table);
    ao_snapshot_put(out, key.bytes, text.bytes, text.size);
    ao_text_free(&columns), ao_text_free(&key), ao_text_free(&text);
}

static void save_image(const database *database, ao_snapshot *out) {
    sqlite3_int64 size;
    unsigned char *bytes = sqlite3_serialize(database->connection, "main", &size, 0);
    if (bytes) ao_snapshot_put(out, IMAGE_KEY, bytes, (size_t)size);
    sqlite3_free(bytes);
}

void sql_snapshot_save(ao_node *node, void *user, ao_snapshot *out) {
    (void)node;
    database *database = user;
    database_refresh(database);
    if (schema_hash(database) != database->schema_hash) {
        save_image(database, out);
        return;
    }
    sqlite3_stmt *tables =
        sql_prepare(database, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage");
    while (sqlite3_step(tables) == SQLITE_ROW)
        save_table(database, (const char *)sqlite3_column_text(tables, 0), out);
    sqlite3_finalize(tables);
    if (database->engine) sequences_save(database->engine, out);
}

/* ---- Loading ---- */

uint64_t sql_snapshot_hash(const database *database) {
    uint64_t hash = 0;
    for (const char *key = NULL; (key = ao_store_next(database->node, key));) {
        size_t size;
        const void *value = ao_store_get(database->node, key, &size);
        if (strcmp(key, WRITTEN_KEY) != 0)
            hash = XXH3_64bits_withSeed(value, size, XXH3_64bits_withSeed(key, strlen(key), hash)) | 1;
    }
    return hash;
}

static bool refuse(const database *database, const char *key, const char *why) {
    ao_end_run(database->site, AO_MISTAKE, NULL, "the snapshot's \"%s\" does not fit the database %s: %s",
               key, ao_name(database->node), why);
    return false;
}

/* Runs the first statement only, and finalizes it. */
static bool load_with(const database *database, const char *key, sqlite3_stmt *statement) {
    bool loaded = (statement && sqlite3_step(statement) == SQLITE_DONE) ||
                  refuse(database, key, sqlite3_errmsg(database->connection));
    sqlite3_finalize(statement);
    return loaded;
}

static bool load_table(const database *database, const char *key) {
    const char *table = key + strlen(TABLE_KEY), *rows = ao_store_get(database->node, key, NULL);
    return load_with(database, key, sql_prepare(database, "DELETE FROM \"%w\"", table)) &&
           (!*rows || load_with(database, key, sql_prepare(database, "INSERT INTO \"%w\" %s", table, rows)));
}

static bool load_sequence(const database *database, const char *key) {
    const char *why =
        sequences_load(database->engine, key + strlen(SEQUENCE_KEY), ao_store_get(database->node, key, NULL));
    return !why || refuse(database, key, why);
}

static bool load_image(database *database) {
    size_t size;
    const void *bytes = ao_store_get(database->node, IMAGE_KEY, &size);
    database->points_into_schema = true;
    const char *why = database_restore(database, bytes, size);
    return !why || refuse(database, IMAGE_KEY, why);
}

static bool load_key(database *database, const char *key) {
    if (!strncmp(key, TABLE_KEY, strlen(TABLE_KEY))) return load_table(database, key);
    if (!strncmp(key, SEQUENCE_KEY, strlen(SEQUENCE_KEY))) return load_sequence(database, key);
    if (!strcmp(key, IMAGE_KEY) && !database->engine) return load_image(database);
    return !strcmp(key, WRITTEN_KEY) ||
           refuse(database, key, "its keys are \"table NAME\" and \"sequence NAME\"");
}

static bool has_no_orphans(const database *database) {
    sqlite3_stmt *orphans = sql_prepare(database, "PRAGMA foreign_key_check");
    bool has_one = sqlite3_step(orphans) == SQLITE_ROW;
    if (has_one)
        refuse(database, (const char *)sqlite3_column_text(orphans, 0), "a row breaks a foreign key");
    sqlite3_finalize(orphans);
    return !has_one;
}

bool sql_snapshot_load(database *database) {
    static const char counters[] = TABLE_KEY "sqlite_sequence";
    bool loaded = true;
    database_set_quiet(database, true);
    for (const char *key = NULL; loaded && (key = ao_store_next(database->node, key));)
        loaded = load_key(database, key);
    /* Inserting the other tables' rows has changed it. */
    if (loaded && ao_store_get(database->node, counters, NULL)) loaded = load_table(database, counters);
    database_set_quiet(database, false);
    return loaded && (!database->has_foreign_keys || has_no_orphans(database));
}
