/* Takes a request through its statements. It can stop at any of them, and go on from there later. As in
 * PostgreSQL, statements outside BEGIN and COMMIT are one transaction, which ends with the request. */
#include "engine.h"

#include <stdlib.h>

request *request_make(const char *type, const value_list *payload) {
    request *made = ao_allocate(NULL, sizeof *made);
    ao_sql_value *block = values_copy(payload->items, payload->count);
    *made = (request){.type = ao_intern(type), .block = block};
    made->sql = sql_request_of(block, payload->count, &made->site);
    return made;
}

void request_free(request *request) {
    execution_free(&request->execution);
    free(request->rows.bytes), free(request->block), free(request);
}

static bool prepare_execution(request *request, const plan *plan) {
    size_t first = plan->is_numbered ? 0 : request->next_value, end = first + plan->parameters;
    if (end > request->sql.count) return sql_refuse(request->site, TOO_FEW_VALUES, request->sql.sql);
    if (!plan->is_numbered) request->next_value = end;
    if (end > request->most_values) request->most_values = end;
    size_t size = strlen(plan->sql) + 1;
    request->execution = (execution){memcpy(ao_allocate(NULL, size), plan->sql, size), request->site,
                                     .values = values_copy(request->sql.values + first, plan->parameters)};
    return true;
}

static bool run_query(session *session, const plan *plan) {
    request *request = session->first;
    const outcome *outcome = &session->engine->outcome;
    if ((!request->execution.sql && !prepare_execution(request, plan)) || !statement_run(session, plan))
        return false;
    request->changes += outcome->count;
    if (outcome->width) {
        request->width = outcome->width;
        request->rows.size = 0;
        wire_append(&request->rows, outcome->rows.bytes, outcome->rows.size);
    }
    if (session->transaction.isolation == AO_SERIALIZABLE)
        vector_add(session->transaction.executions, request->execution);
    else
        execution_free(&request->execution);
    request->execution = (execution){0};
    return true;
}

static bool set_modes(session *session, const plan *plan) {
    transaction *transaction = &session->transaction;
    if (plan->isolation && plan->isolation != transaction->isolation && transaction->has_read)
        return session_fail(session, "25001",
                            "the isolation level must be set before the transaction's first query");
    if (plan->isolation) transaction->isolation = plan->isolation;
    if (plan->access) transaction->is_read_only = plan->access == ACCESS_READ_ONLY;
    if (plan->kind == PLAN_BEGIN) session->state = SESSION_OPEN;
    return true;
}

/* The client still takes itself to be in a transaction, so nothing that it sends may commit. */
static bool refuse_after_end(session *session, const plan *plan) {
    if (session->state == SESSION_LOST)
        session->failure = *session->loss;
    else
        session_fail(session, "25P02", "the transaction was rolled back at an earlier error");
    if (plan->kind == PLAN_COMMIT) session->state = SESSION_IDLE;
    return false;
}

static bool run_plan(session *session, const plan *plan) {
    if (plan->kind == PLAN_EMPTY) return true;
    if (plan->kind == PLAN_ROLLBACK) {
        transaction_end(session, SESSION_IDLE);
        return true;
    }
    /* A BEGIN after a lost connection is that of a client which has connected again. */
    if (session->state == SESSION_IDLE || (session->state == SESSION_LOST && plan->kind == PLAN_BEGIN))
        transaction_begin(session);
    if (session->state == SESSION_FAILED || session->state == SESSION_LOST)
        return refuse_after_end(session, plan);
    if (plan->kind == PLAN_COMMIT) return transaction_commit(session);
    return plan->kind == PLAN_QUERY ? run_query(session, plan) : set_modes(session, plan);
}

bool request_run(session *session) {
    request *request = session->first;
    request->has_begun = true;
    while (request->sql.sql[request->offset]) {
        const plan *plan = plan_find(session->engine, request->site, request->sql.sql + request->offset);
        size_t size = plan ? plan->size : 0; /* a commit may look up other plans */
        if (!plan || !run_plan(session, plan) || !ao_counts()) return false;
        request->offset += size;
    }
    if (request->most_values != request->sql.count)
        return sql_refuse(request->site, TOO_MANY_VALUES, request->sql.sql);
    return session->state != SESSION_ENDING || transaction_commit(session);
}
