/* Has each run start with the rows of the schema or of its snapshot, and a crash keep them. */
#include "database.h"
#include "transactions/transactions.h"

#include <string.h>

static int deserialize(sqlite3 *connection, const void *bytes, size_t size) {
    unsigned char *copy = sqlite3_malloc64(size + 1);
    if (!copy) return SQLITE_NOMEM;
    if (size) memcpy(copy, bytes, size);
    return sqlite3_deserialize(connection, "main", copy, (sqlite3_int64)size, (sqlite3_int64)size,
                               SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
}

static int copy_pages(sqlite3 *connection, const void *bytes, size_t size) {
    sqlite3 *source;
    int status = sqlite3_open(":memory:", &source);
    if (!status) status = deserialize(source, bytes, size);
    sqlite3_backup *backup = status ? NULL : sqlite3_backup_init(connection, "main", source, "main");
    if (backup) {
        sqlite3_backup_step(backup, -1);
        status = sqlite3_backup_finish(backup);
    } else if (!status) {
        status = sqlite3_errcode(connection);
    }
    sqlite3_close(source);
    return status;
}

/* Deserializing is fast because compiled statements survive it. But it frees the schema, and what still
 * points into that is not told. */
const char *database_restore(database *database, const void *bytes, size_t size) {
    sqlite3_set_last_insert_rowid(database->connection, 0);
    int status = (database->points_into_schema ? copy_pages : deserialize)(database->connection, bytes, size);
    return status ? sqlite3_errstr(status) : NULL;
}

static bool restore(database *database, const image *image) {
    const char *why = database_restore(database, image->bytes, (size_t)image->size);
    if (why)
        ao_end_run(database->site, AO_MISTAKE, NULL, "cannot reset the database %s: %s",
                   ao_name(database->node), why);
    return !why;
}

void database_set_quiet(database *database, bool is_quiet) {
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, !is_quiet, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_FKEY,
                      !is_quiet && database->has_foreign_keys, NULL);
}

static void take_image(database *database, image *image) {
    sqlite3_free(image->bytes);
    image->bytes = sqlite3_serialize(database->connection, "main", &image->size, 0);
}

/* A search starts many runs from one snapshot, so its rows are read once. */
static void adopt_snapshot(database *database, uint64_t hash) {
    database->has_changed = true;
    database->snapshot_hash = 0;
    if (database->engine) sequences_rewind(database->engine);
    if (!hash || !restore(database, &database->from_schema) || !sql_snapshot_load(database)) return;
    take_image(database, &database->from_snapshot);
    if (database->engine) sequences_mark_start(database->engine);
    database->snapshot_hash = hash;
}

static bool is_kept(const database *database) {
    return ao_store_get(database->node, WRITTEN_KEY, NULL);
}

void database_refresh(database *database) {
    bool may_differ = database->has_changed || database->snapshot_hash || database->engine;
    if (!database->is_stale && (!may_differ || is_kept(database))) return;
    uint64_t hash = sql_snapshot_hash(database);
    if (hash != database->snapshot_hash) adopt_snapshot(database, hash);
    const image *start = database->snapshot_hash ? &database->from_snapshot : &database->from_schema;
    if (database->has_changed) restore(database, start);
    if (database->engine) engine_start_over(database->engine, database->has_changed);
    database->is_stale = database->has_changed = false;
}

bool database_keep(database *database, ao_site site) {
    if (is_kept(database)) return false;
    ao_store_put_at(site, database->node, WRITTEN_KEY, "", 0);
    return true;
}

/* Before a run the store is still empty. It may be given the key afterwards, by an old snapshot. */
void database_reset(ao_node *node, void *user) {
    (void)node;
    database *database = user;
    if (!is_kept(database))
        database->is_stale = true;
    else if (database->engine)
        engine_crash(database->engine);
}

void database_note_settings(database *database) {
    int has_foreign_keys = 0;
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_FKEY, -1, &has_foreign_keys);
    database->has_foreign_keys = has_foreign_keys;
    sqlite3_stmt *special = sql_prepare(
        database,
        "SELECT 1 FROM sqlite_master WHERE upper(sql) GLOB '*[^A-Z]STRICT*' OR sql LIKE 'CREATE VIRTUAL%%'");
    database->points_into_schema |= database->engine || sqlite3_step(special) == SQLITE_ROW;
    sqlite3_finalize(special);
}

void database_note_start(database *database) {
    take_image(database, &database->from_schema);
    sql_snapshot_prepare(database);
    database->has_changed = true;
}
