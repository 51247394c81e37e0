/* A transaction's beginning and its end. */
#include "engine.h"

#include <stdlib.h>

enum { LONG_HISTORY = 1000 };

void transaction_begin(session *session) {
    const engine *engine = session->engine;
    session->transaction =
        (transaction){engine->isolation, .began_us = ao_wall_clock(engine->database->node)};
    session->state = SESSION_ENDING;
}

static bool has_snapshot(const transaction *transaction) {
    return transaction->has_read && transaction->isolation != AO_READ_COMMITTED;
}

size_t transaction_sees(const session *session) {
    return has_snapshot(&session->transaction) ? session->transaction.snapshot
                                               : session->engine->history.count;
}

bool transaction_is_behind(const session *session) {
    return transaction_sees(session) < session->engine->history.count;
}

void transaction_end(session *session, session_state state) {
    engine *engine = session->engine;
    transaction *transaction = &session->transaction;
    changes_cut(&transaction->changes, 0);
    FOR_EACH(execution, transaction->executions) execution_free(execution);
    free(transaction->changes.items), free(transaction->locks.items), free(transaction->executions.items);
    free(transaction->token_acts.bytes);
    *transaction = (struct transaction){0};
    session->state = state;
    session->awaited = NULL;
    session->wanted = (lock){0};
    bool needs_history = false;
    FOR_EACH(other, engine->sessions) {
        if ((*other)->awaited == session) (*other)->awaited = NULL;
        needs_history |= has_snapshot(&(*other)->transaction);
    }
    if (needs_history || engine->history.count <= LONG_HISTORY) return;
    changes_cut(&engine->history, 0);
    engine->database->has_changed = true;
}

/* If every statement would do now what it did then, the transaction is as if it had run at this moment. */
static bool validate(session *session) {
    FOR_EACH(execution, session->transaction.executions)
        if (!statement_is_valid(session, execution))
            return session_fail(session, "40001",
                                "could not serialize: a later commit has changed what this transaction read");
    return true;
}

static void publish(session *session) {
    engine *engine = session->engine;
    database *database = engine->database;
    transaction *transaction = &session->transaction;
    view_open(session, engine->history.count, transaction->changes.count);
    view_commit(engine);
    changes_move(&engine->history, &transaction->changes);
    sql_functions_count_tokens(database, session->first->site, &transaction->token_acts);
    ao_commit_at(session->first->site, database->node);
}

/* One that only read needs no validation: it is as if it had run at its snapshot. */
bool transaction_commit(session *session) {
    const transaction *transaction = &session->transaction;
    session->state = SESSION_ENDING;
    if (transaction->changes.count || transaction->token_acts.size) {

        if (!foreign_keys_check(session, 0, true) || (transaction_is_behind(session) && !validate(session)))
            return false;
        publish(session);
    }
    transaction_end(session, SESSION_IDLE);
    return true;
}
