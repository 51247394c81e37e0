/* Row locks, in PostgreSQL's four modes. A transaction holds them until it ends. */
#include "engine.h"

static bool conflict(lock held, lock wanted) {
    return held.table == wanted.table && held.rowid == wanted.rowid && held.mode + wanted.mode > LOCK_UPDATE;
}

static bool holds(const session *session, lock wanted, bool must_have_written) {
    FOR_EACH(held, session->transaction.locks)
        if (conflict(*held, wanted) && (held->is_written || !must_have_written)) return true;
    return false;
}

static session *find_holder(const session *asker, lock wanted, bool must_have_written) {
    FOR_EACH(other, asker->engine->sessions)
        if (*other != asker && holds(*other, wanted, must_have_written) && !session_drop_if_orphaned(*other))
            return *other;
    return NULL;
}

session *locks_holder(session *asker, lock wanted) {
    return find_holder(asker, wanted, false);
}

session *locks_writer(session *asker, lock row) {
    row.mode = LOCK_UPDATE;
    return find_holder(asker, row, true);
}

static bool meets_later_change(const session *session, lock wanted, bool heeds_exclusive) {
    const changes *history = &session->engine->history;
    for (size_t at = transaction_sees(session); at < history->count; at++) {
        const change *later = &history->items[at];
        if (later->rowid != wanted.rowid || later->table != wanted.table) continue;
        if ((later->is_exclusive && heeds_exclusive) || conflict(change_lock(later), wanted)) return true;
    }
    return false;
}

bool locks_is_outdated(const session *session, lock wanted) {
    return meets_later_change(session, wanted, true);
}

bool locks_has_lost_key(const session *session, lock row) {
    row.mode = LOCK_KEY_SHARE;
    return meets_later_change(session, row, false);
}

bool locks_take_latest(session *session, lock wanted) {
    struct session *holder = locks_holder(session, wanted);
    if (!holder) {
        vector_add(session->transaction.locks, wanted);
        session->transaction.has_locked_for_update |= wanted.mode == LOCK_UPDATE && !wanted.is_written;
        return true;
    }
    session->wanted = wanted;
    return session_await(session, holder);
}

bool locks_take(session *session, lock wanted) {
    return locks_is_outdated(session, wanted) ? session_fail_as_outdated(session, wanted.table)
                                              : locks_take_latest(session, wanted);
}

bool locks_take_for_change(session *session, change *change) {
    change->is_exclusive =
        session->transaction.has_locked_for_update &&
        holds(session, (lock){change->table, change->rowid, .mode = LOCK_KEY_SHARE}, false);
    return locks_take(session, change_lock(change));
}

static bool was_skipped(const execution *execution, lock row) {
    FOR_EACH(skipped, execution->skipped)
        if (skipped->table == row.table && skipped->rowid == row.rowid) return true;
    return false;
}

/* The condition for SKIP LOCKED. It takes a table's number, a rowid and a mode. */
static void is_free(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    engine *engine = sqlite3_user_data(call);
    size_t number = (size_t)sqlite3_value_int64(arguments[0]);
    if (!engine->running || number >= engine->tables.count) return;
    lock wanted = {&engine->tables.items[number], sqlite3_value_int64(arguments[1]),
                   .mode = (lock_mode)sqlite3_value_int(arguments[2])};
    /* An outdated row is let through, so that locking it fails. */
    bool is_held = engine->is_validating
                       ? was_skipped(engine->running, wanted)
                       : !locks_is_outdated(engine->session, wanted) && locks_holder(engine->session, wanted);
    if (is_held && !engine->is_validating) vector_add(engine->running->skipped, wanted);
    sqlite3_result_int(call, !is_held);
}

void locks_add_functions(engine *engine) {
    sql_functions_define(engine->database, (const sql_function[]){{"ao_is_free", 3, is_free}, {0}}, engine);
}
