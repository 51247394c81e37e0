/* The engine's life: set-up, the start of each run, and its end. */
#include "engine.h"

#include <stdlib.h>

/* The rows that a run starts with have rowids from 1 on. */
#define FIRST_NEW_ROWID (INT64_C(1) << 40)

bool engine_open(database *database, ao_database_config config) {
    engine *engine = database->engine = ao_allocate(NULL, sizeof *engine);
    *engine =
        (struct engine){database, database->connection, config.isolation,
                        .idle_timeout_us = config.idle_timeout_us == AO_NONE ? 0 : config.idle_timeout_us};
    sequences_add_functions(engine);
    locks_add_functions(engine);
    if (!changes_watch(engine) || !schema_run(engine, config.schema)) return false;
    database_note_settings(database);
    if (!catalog_read(engine)) return false;
    FOR_EACH(sequence, engine->sequences)
        sequence->next_after_schema = sequence->next_at_start = sequence->next;
    engine->begin = sql_prepare(database, "BEGIN");
    engine->commit = sql_prepare(database, "COMMIT");
    engine->rollback = sql_prepare(database, "ROLLBACK");
    return true;
}

/* Undoing a few rows is much faster than restoring, after which every statement is compiled again. */
void engine_start_over(engine *engine, bool is_restored) {
    if (!is_restored && engine->history.count) {
        view_open(&(session){.engine = engine}, 0, 0);
        view_commit(engine);
    }
    changes_cut(&engine->history, 0);
    sessions_free(engine);
    view_set_quiet(engine, false);
    FOR_EACH(sequence, engine->sequences) sequence->next = sequence->next_at_start;
    engine->last_rowid = FIRST_NEW_ROWID;
    engine->arrivals = engine->watch_timer = 0;
}

/* Sequences, and which connections were lost, outlast a crash even if no row has been written. */
void engine_start(ao_node *node) {
    database *database = ao_user();
    database_refresh(database);
    if (database_keep(database, database->site)) ao_commit_at(database->site, node);
    sessions_serve(database->engine);
}

bool engine_time(const engine *engine, int64_t *time_us) {
    if (!engine || !engine->running) return false;
    *time_us = engine->session->transaction.began_us;
    return true;
}

void engine_close(engine *engine) {
    if (!engine) return;
    sessions_free(engine);
    changes_cut(&engine->history, 0);
    catalog_free(engine);
    for (size_t at = 0; at < CACHED_STATEMENTS; at++) plan_free(&engine->plans[at]);
    sqlite3_finalize(engine->begin), sqlite3_finalize(engine->commit), sqlite3_finalize(engine->rollback);
    outcome_clear(&engine->outcome);
    free(engine->outcome.changes.items), free(engine->outcome.attempts.items),
        free(engine->outcome.rows.bytes);
    free(engine->sessions.items), free(engine->history.items), free(engine);
}
