/* Runs one query of a transaction, and settles whether it counts, waits or fails. */
#include "engine.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void execution_free(execution *execution) {
    free(execution->sql), free(execution->values), free(execution->draws.items),
        free(execution->skipped.items);
    *execution = (struct execution){0};
}

void outcome_clear(outcome *outcome) {
    changes_cut(&outcome->changes, 0), changes_cut(&outcome->attempts, 0);
    sqlite3_free(outcome->message);
    *outcome = (struct outcome){.changes = outcome->changes,
                                .attempts = outcome->attempts,
                                .rows = {outcome->rows.bytes, 0, outcome->rows.capacity},
                                .status = SQLITE_DONE};
}

/* ---- In the view ---- */

static void start(session *session, execution *execution, sqlite3_stmt *compiled) {
    engine *engine = session->engine;
    outcome_clear(&engine->outcome);
    engine->outcome.inserted_id = session->last_id;
    engine->database->token_acts.size = 0;
    FOR_EACH(draw, execution->draws) draw->is_used = false;
    execution->first_unused_draw = 0;
    view_set_quiet(engine, false);
    for (int place = 1; place <= sqlite3_bind_parameter_count(compiled); place++)
        sql_bind(compiled, place, &execution->values[place - 1]);
    engine->session = session;
    engine->running = execution;
}

static void stop(engine *engine, sqlite3_stmt *compiled) {
    engine->running = NULL;
    sqlite3_reset(compiled);
    sqlite3_clear_bindings(compiled);
}

static bool lock_row(session *session, const locking_query *query) {
    int column = sqlite3_column_count(query->compiled) - (int)query->tables.count;
    FOR_EACH(table, query->tables) {
        lock wanted = {*table, sqlite3_column_int64(query->compiled, column++), .mode = query->mode};
        if (!wanted.rowid) continue; /* the empty side of an outer join */
        if (query->never_waits && !locks_is_outdated(session, wanted) && locks_holder(session, wanted))
            return session_fail(session, "55P03", "NOWAIT: another transaction has locked the row");
        if (!locks_take(session, wanted)) return false;
    }
    return true;
}

/* An error in the query is left for the statement itself to meet. */
static bool lock_selected(session *session, execution *execution, const locking_query *query) {
    bool locked = true;
    start(session, execution, query->compiled);
    while (locked && sqlite3_step(query->compiled) == SQLITE_ROW) locked = lock_row(session, query);
    stop(session->engine, query->compiled);
    return locked;
}

static void perform(session *session, execution *execution, sqlite3_stmt *compiled) {
    engine *engine = session->engine;
    outcome *outcome = &engine->outcome;
    start(session, execution, compiled);
    outcome->width = sqlite3_column_count(compiled);
    outcome->status = sql_step_rows(compiled, &outcome->rows);
    if (outcome->status != SQLITE_DONE && outcome->status != SQLITE_ROW) {
        outcome->status = sqlite3_extended_errcode(engine->connection);
        outcome->message = sqlite3_mprintf("%s", sqlite3_errmsg(engine->connection));
    }
    outcome->count = sqlite3_stmt_readonly(compiled) ? 0 : sqlite3_changes(engine->connection);
    stop(engine, compiled);
}

static void add_row(wire *out, const relation *table, const ao_sql_value *row) {
    wire_add(out, AO_INT(row != NULL));
    for (size_t at = 0; row && at < table->columns.count; at++) wire_add(out, row[at]);
}

static uint64_t hash_outcome(const engine *engine) {
    static wire all;
    const outcome *outcome = &engine->outcome;
    all.size = 0;
    wire_add(&all, AO_INT(outcome->status));
    wire_add(&all, AO_INT(outcome->rows.size));
    wire_append(&all, outcome->rows.bytes, outcome->rows.size);
    wire_append(&all, engine->database->token_acts.bytes, engine->database->token_acts.size);
    FOR_EACH(change, outcome->changes) {
        wire_add(&all, AO_TEXT(change->table->name));
        wire_add(&all, AO_INT(change->rowid));
        add_row(&all, change->table, change->after);
    }
    return XXH3_64bits(all.bytes, all.size);
}

bool statement_is_valid(session *session, execution *execution) {
    engine *engine = session->engine;
    const plan *plan = plan_find(engine, execution->site, execution->sql);
    if (!plan) return false;
    view_open(session, engine->history.count, execution->first_change);
    engine->is_validating = true;
    perform(session, execution, plan->compiled);
    engine->is_validating = false;
    view_close(engine);
    return hash_outcome(engine) == execution->result_hash;
}

/* ---- Against the other transactions ---- */

static const char *mistake_in(const outcome *outcome) {
    if (outcome->status == SQLITE_ROW) return TOO_MANY_ROWS;
    if (outcome->status == SQLITE_ERROR) return outcome->message;
    return outcome->attempt_lacks_id
               ? "with an isolation level, NULL draws an id only in a plain INSERT; leave the id's column out"
               : NULL;
}

/* By its message, since RESTRICT has a trigger's code. */
static bool breaks_reference(const outcome *outcome) {
    return !strcmp(outcome->message, BROKEN_REFERENCE);
}

static const char *sqlstate_of(const outcome *outcome) {
    if (breaks_reference(outcome)) return "23503";
    switch (outcome->status) {
    case SQLITE_CONSTRAINT_NOTNULL: return "23502";
    case SQLITE_CONSTRAINT_PRIMARYKEY:
    case SQLITE_CONSTRAINT_UNIQUE: return "23505";
    case SQLITE_CONSTRAINT_CHECK: return "23514";
    case SQLITE_CONSTRAINT_TRIGGER: return "P0001";
    default: return "22000";
    }
}

static bool lock_changed_rows(session *session, size_t first) {
    const changes *changes = &session->transaction.changes;
    for (size_t at = first; at < changes->count; at++)
        if (changes->items[at].before && !locks_take_for_change(session, &changes->items[at])) return false;
    return true;
}

/* An error stands only once no other transaction can take its cause away. */
static bool settle(session *session, const plan *plan, size_t first) {
    const outcome *outcome = &session->engine->outcome;
    if (!unique_keys_check_attempts(session, plan, first) || !lock_changed_rows(session, first) ||
        !unique_keys_check_changes(session, plan, first))
        return false;
    if (!outcome->message) return foreign_keys_check(session, first, false);
    if (breaks_reference(outcome) && !foreign_keys_check(session, first, false)) return false;
    /* Only the snapshot still has the children. */
    if (breaks_reference(outcome) && transaction_is_behind(session))
        return session_fail(
            session, "40001",
            "could not serialize: a later commit has changed the rows that refer to this one");
    return session_fail(session, sqlstate_of(outcome), outcome->message);
}

/* Whoever has waited for a row gets it, whether or not the statement still wants it. */
static bool take_awaited_row(session *session) {
    lock wanted = session->wanted;
    session->wanted = (lock){0};
    wanted.is_written = false;
    if (!wanted.table) return true;
    bool is_gone = !transaction_is_behind(session) && !view_has_row(wanted.table, wanted.rowid);
    return is_gone || locks_take(session, wanted);
}

static bool try_in_view(session *session, const plan *plan, execution *execution) {
    bool locked = true;
    execution->skipped.count = 0;
    view_open(session, transaction_sees(session), execution->first_change);
    FOR_EACH(query, plan->locking) locked = locked && lock_selected(session, execution, query);
    if (locked) perform(session, execution, plan->compiled);
    view_close(session->engine);
    const char *mistake = locked ? mistake_in(&session->engine->outcome) : NULL;
    return mistake ? sql_refuse(execution->site, mistake, execution->sql) : locked;
}

bool statement_run(session *session, const plan *plan) {
    engine *engine = session->engine;
    transaction *transaction = &session->transaction;
    execution *execution = &session->first->execution;
    size_t first = execution->first_change = transaction->changes.count;
    bool writes = !sqlite3_stmt_readonly(plan->compiled);
    if (transaction->is_read_only && (writes || plan->locking.count))
        return session_fail(session, "25006", "the transaction is READ ONLY");
    if (!transaction->has_read) transaction->has_read = true, transaction->snapshot = engine->history.count;
    if (!take_awaited_row(session) || !try_in_view(session, plan, execution)) return false;
    if (transaction->isolation == AO_SERIALIZABLE) execution->result_hash = hash_outcome(engine);
    changes_move(&transaction->changes, &engine->outcome.changes);
    if (!settle(session, plan, first)) {
        changes_cut(&transaction->changes, first);
        return false;
    }
    wire_append(&transaction->token_acts, engine->database->token_acts.bytes,
                engine->database->token_acts.size);
    session->last_id = engine->outcome.inserted_id;
    if (writes) session->last_count = engine->outcome.count;
    return true;
}
