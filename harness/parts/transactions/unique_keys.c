/* A unique key holds across all transactions, also against rows that a statement cannot see. */
#include "engine.h"

#include <stdlib.h>

/* The statement saw a row with its key. That row's writer may yet take it away. */
static bool check_rival(session *session, const plan *plan, lock rival) {
    struct session *writer = locks_writer(session, rival);
    if (writer) return session_await(session, writer);
    rival.mode = LOCK_NO_KEY_UPDATE;
    if (plan->updates_on_conflict) return locks_take_latest(session, rival) && locks_take(session, rival);
    bool is_outdated =
        plan->resolves_conflicts ? locks_is_outdated(session, rival) : locks_has_lost_key(session, rival);
    return !is_outdated || session_fail_as_outdated(session, rival.table);
}

bool unique_keys_check_attempts(session *session, const plan *plan, size_t first) {
    engine *engine = session->engine;
    if (!engine->outcome.attempts.count) return true;
    locks rivals = {0};
    /* PostgreSQL checks an updated row's values, then locks it, and then checks its keys. */
    bool is_well_formed = engine->outcome.status != SQLITE_CONSTRAINT_CHECK &&
                          engine->outcome.status != SQLITE_CONSTRAINT_NOTNULL;
    bool passed = true;
    view_open(session, transaction_sees(session), first);
    FOR_EACH(attempt, engine->outcome.attempts) {
        if (attempt->rowid && is_well_formed && view_has_row(attempt->table, attempt->rowid))
            passed = passed &&
                     locks_take(session, (lock){attempt->table, attempt->rowid, .mode = LOCK_NO_KEY_UPDATE});
        view_find_rivals(engine, attempt, &rivals);
    }
    view_close(engine);
    FOR_EACH(rival, rivals) passed = passed && check_rival(session, plan, *rival);
    free(rivals.items);
    return passed;
}

/* The key was committed after the snapshot. A statement that would have dealt with the row, had it seen it,
 * can do so when its transaction is tried again. */
static bool meet_later_row(session *session, const plan *plan, const change *change) {
    engine *engine = session->engine;
    if (plan->resolves_conflicts || session->transaction.isolation == AO_SERIALIZABLE)
        session_fail_as_outdated(session, change->table);
    else
        session_fail(session, "23505", sqlite3_errmsg(engine->connection));
    locks rivals = {0};
    view_find_rivals(engine, change, &rivals);
    FOR_EACH(rival, rivals) {
        struct session *writer = session->awaited ? NULL : locks_writer(session, *rival);
        if (writer) session_await(session, writer);
    }
    free(rivals.items);
    return false;
}

static bool check_later_commits(session *session, const plan *plan, size_t first) {
    engine *engine = session->engine;
    view_open(session, engine->history.count, first);
    const change *misfit = view_apply(engine, &session->transaction.changes, first);
    bool passed = !misfit || meet_later_row(session, plan, misfit);
    view_close(engine);
    return passed;
}

static bool writes_keys_of(const changes *changes, size_t first, const relation *table) {
    for (size_t at = first; at < changes->count; at++)
        if (changes->items[at].table == table && changes->items[at].after) return true;
    return false;
}

static bool may_share_keys(const session *session, size_t first, const changes *others) {
    FOR_EACH(table, session->engine->tables)
        if (table->has_unique_index && writes_keys_of(others, 0, table) &&
            writes_keys_of(&session->transaction.changes, first, table))
            return true;
    return false;
}

/* Either may commit first, and either may hold a key for a moment only. So both orders are tried. */
static bool fit_together(session *session, const changes *others) {
    engine *engine = session->engine;
    const changes *own = &session->transaction.changes;
    view_open(session, engine->history.count, own->count);
    bool fit = !view_apply(engine, others, 0);
    view_close(engine);
    view_open(session, engine->history.count, 0);
    fit = fit && !view_apply(engine, others, 0) && !view_apply(engine, own, 0);
    view_close(engine);
    return fit;
}

bool unique_keys_check_changes(session *session, const plan *plan, size_t first) {
    if (first == session->transaction.changes.count) return true;
    if (transaction_is_behind(session) && !check_later_commits(session, plan, first)) return false;
    FOR_EACH(other, session->engine->sessions) {
        const changes *others = &(*other)->transaction.changes;
        if (*other != session && may_share_keys(session, first, others) && !fit_together(session, others) &&
            !session_drop_if_orphaned(*other))
            return session_await(session, *other);
    }
    return true;
}
