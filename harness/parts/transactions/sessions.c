/* Each connection's queue of requests: who runs next, who waits for whom, and whose connection is lost. */
#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

#define IDLE_TIMER "IdleTimeout"
#define WATCH_TIMER "CheckClients"
#define WATCH_PERIOD_US AO_MS(100)

static const failure database_crashed = {"08006", "the connection was lost when the database crashed"},
                     client_crashed = {"08006", "the connection was lost when its client crashed"},
                     idle_too_long = {"25P03", "the transaction was rolled back for being idle too long"};

bool session_fail(session *session, const char *sqlstate, const char *message) {
    session->failure.sqlstate = sqlstate;
    snprintf(session->failure.message, sizeof session->failure.message, "%s", message);
    return false;
}

bool session_fail_as_outdated(session *session, const relation *table) {
    session->failure.sqlstate = "40001";
    snprintf(session->failure.message, sizeof session->failure.message,
             "could not serialize: a later commit has changed the row in %s", table->name);
    return false;
}

bool session_await(session *waiter, session *holder) {
    waiter->awaited = holder;
    waiter->failure.sqlstate = NULL;
    return false;
}

/* ---- Lost connections ---- */

static bool is_orphaned(const session *session) {
    return !ao_state(session->client) || ao_last_start(session->client).count != session->client_start;
}

static void lose(session *session, const failure *why) {
    if (session->first && session->first->has_begun) session->failure = *why;
    if (session->state == SESSION_ENDING) transaction_end(session, SESSION_IDLE);
    if (session->state == SESSION_OPEN || session->state == SESSION_FAILED) {
        transaction_end(session, SESSION_LOST);
        session->loss = why;
    }
}

/* This is asked only of a session that is in another's way. Until then, a COMMIT that the client sent just
 * before it crashed can still arrive and count. */
bool session_drop_if_orphaned(session *session) {
    if (!is_orphaned(session)) return false;
    ao_log_at((ao_site){0}, "rolls back the transaction of %s, which has crashed", ao_name(session->client));
    lose(session, &client_crashed);
    return true;
}

void engine_crash(engine *engine) {
    FOR_EACH(session, engine->sessions) {
        lose(*session, &database_crashed);
        (*session)->idle_timer = 0;
    }
    engine->watch_timer = 0;
}

/* ---- Serving ---- */

static void end_failed_transaction(session *session) {
    if (session->state == SESSION_ENDING) transaction_end(session, SESSION_IDLE);
    if (session->state == SESSION_OPEN) transaction_end(session, SESSION_FAILED);
}

/* In PostgreSQL the victim depends on timing, so the search may choose any. By default it is the last to
 * wait. */
static void break_deadlock(session *waiter) {
    uint32_t count = 1;
    const session *next = waiter->awaited;
    for (; next && next != waiter; next = next->awaited) count++;
    if (!next) return;
    session *victim = waiter;
    for (uint32_t steps = ao_choose_at(waiter->first->site, ao_self(), "victim", count);
         steps && victim->awaited; steps--)
        victim = victim->awaited;
    session_fail(victim, "40P01", "deadlock: this transaction was rolled back so that others can go on");
    end_failed_transaction(victim);
}

static void answer(session *session) {
    static wire reply;
    request *request = session->first;
    const failure *failure = &session->failure;
    sql_reply_write(&reply,
                    (ao_sql_rows){request->sql.tag, failure->sqlstate ? failure->message : NULL,
                                  request->changes, .width = (size_t)request->width,
                                  .sqlstate = failure->sqlstate},
                    &request->rows);
    if (!is_orphaned(session))
        ao_send_at(request->site, ao_self(), ao_name(session->client), request->type, reply.bytes,
                   reply.size);
    session->first = request->next;
    session->failure.sqlstate = NULL;
    request_free(request);
}

static void advance(session *session) {
    int64_t timeout_us = session->engine->idle_timeout_us;
    if (session->failure.sqlstate || !request_run(session)) {
        if (session->awaited) {
            ao_log_at(session->first->site, "%s waits for the transaction of %s", ao_name(session->client),
                      ao_name(session->awaited->client));
            break_deadlock(session);
            return;
        }
        end_failed_transaction(session);
    }
    if (!ao_counts()) return; /* the request is answered after the restart */
    answer(session);
    if (timeout_us && session->state == SESSION_OPEN && !session->first)
        session->idle_timer =
            ao_timer_set_at((ao_site){0}, ao_self(), (ao_timer){IDLE_TIMER, .after_us = timeout_us});
}

static session *next_to_run(const engine *engine) {
    session *oldest = NULL;
    FOR_EACH(session, engine->sessions)
        if ((*session)->first && !(*session)->awaited &&
            (!oldest || (*session)->first->arrival < oldest->first->arrival))
            oldest = *session;
    return oldest;
}

static void cancel_timer(uint64_t *timer) {
    if (*timer) ao_timer_cancel_at((ao_site){0}, ao_self(), (ao_timer_filter){.id = *timer});
    *timer = 0;
}

/* No event tells of a client's crash, so the node looks for one while anybody waits. A periodic timer lets
 * a run end in which that goes on for ever; with an idle timeout it does not. */
static void watch_clients(engine *engine) {
    bool has_waiter = false;
    FOR_EACH(session, engine->sessions) has_waiter |= (*session)->awaited != NULL;
    if (!has_waiter)
        cancel_timer(&engine->watch_timer);
    else if (!engine->watch_timer)
        engine->watch_timer =
            ao_timer_set_at((ao_site){0}, ao_self(),
                            (ao_timer){WATCH_TIMER, WATCH_PERIOD_US, .periodic = !engine->idle_timeout_us});
}

void sessions_serve(engine *engine) {
    engine->database->is_handling = true;
    for (session *next; ao_counts() && (next = next_to_run(engine));) advance(next);
    engine->database->is_handling = false;
    if (ao_counts()) watch_clients(engine);
}

/* A client that has restarted has new connections, whatever their numbers. */
static session *find_session(engine *engine, ao_node *client, uint64_t start, uint64_t connection) {
    FOR_EACH(known, engine->sessions)
        if ((*known)->client == client && (*known)->client_start == start &&
            (*known)->connection == connection)
            return *known;
    session *made = ao_allocate(NULL, sizeof *made);
    *made = (session){engine, client, start, .connection = connection};
    vector_add(engine->sessions, made);
    return made;
}

void engine_receive(engine *engine, const ao_message *message, const value_list *payload) {
    request *request = request_make(message->type, payload);
    request->arrival = engine->arrivals++;
    session *session = find_session(engine, ao_find_at(request->site, message->from),
                                    (uint64_t)payload->items[REQUEST_START].integer, request->sql.connection);
    *(session->first ? &session->last->next : &session->first) = request;
    session->last = request;
    cancel_timer(&session->idle_timer);
    sessions_serve(engine);
}

bool engine_take_timer(engine *engine, const ao_message *message) {
    if (message->from || message->size) return false; /* a command has arguments */
    bool is_watch = message->id == engine->watch_timer;
    if (is_watch && engine->idle_timeout_us) engine->watch_timer = 0;
    FOR_EACH(each, engine->sessions) {
        session *session = *each;
        if (is_watch && session->awaited) session_drop_if_orphaned(session->awaited);
        if (session->idle_timer != message->id) continue;
        session->idle_timer = 0;
        if (session->state == SESSION_OPEN) lose(session, &idle_too_long);
    }
    sessions_serve(engine);
    return true;
}

void sessions_free(engine *engine) {
    FOR_EACH(session, engine->sessions) transaction_end(*session, SESSION_IDLE);
    FOR_EACH(session, engine->sessions) {
        for (request *request = (*session)->first, *next; request; request = next) {
            next = request->next;
            request_free(request);
        }
        free((*session)->last_values.items), free(*session);
    }
    engine->sessions.count = 0;
}
