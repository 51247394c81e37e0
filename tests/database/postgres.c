/* Sends statements to PostgreSQL one at a time. It asks the server who waits, so no result depends on time.
 */
#include "postgres.h"

#include <anyorder/text.h>

#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_POLLS = 60000 };

typedef struct client {
    PGconn *link;
    bool is_busy, has_waited;
    ao_text result, reply;
} client;

static client clients[CONNECTIONS];
static PGconn *monitor;

static _Noreturn void give_up(const PGconn *link, const char *what) {
    fprintf(stderr, "PostgreSQL failed at %s: %s\n", what, PQerrorMessage(link));
    exit(2);
}

/* Returns whether it gave a row. */
static bool must_run(PGconn *link, const char *sql) {
    PGresult *result = PQexec(link, sql);
    if (PQresultStatus(result) != PGRES_COMMAND_OK && PQresultStatus(result) != PGRES_TUPLES_OK)
        give_up(link, sql);
    bool has_row = PQntuples(result);
    PQclear(result);
    return has_row;
}

static PGconn *open_link(const char *folder) {
    PGconn *link =
        PQconnectdbParams((const char *[]){"host", "port", "user", "dbname", "options", NULL},
                          (const char *[]){folder, "5432", "tester", "postgres",
                                           "-c deadlock_timeout=1h -c client_min_messages=error", NULL},
                          false);
    if (PQstatus(link) != CONNECTION_OK) give_up(link, "connecting");
    return link;
}

void postgres_connect(const char *folder) {
    if (*folder != '/')
        give_up(NULL, "a folder that is no absolute path"); /* libpq would take it for a host */
    monitor = open_link(folder);
    for (client *client = clients; client < clients + CONNECTIONS; client++) client->link = open_link(folder);
}

void postgres_disconnect(void) {
    PQfinish(monitor);
    for (client *client = clients; client < clients + CONNECTIONS; client++) PQfinish(client->link);
}

static void describe(ao_text *out, PGresult *result) {
    ao_text_clear(out);
    if (PQresultStatus(result) == PGRES_FATAL_ERROR)
        ao_text_format(out, "error %s", PQresultErrorField(result, PG_DIAG_SQLSTATE));
    else if (!PQntuples(result) && strtol(PQcmdTuples(result), NULL, 10))
        ao_text_format(out, "changed %s", PQcmdTuples(result));
    else if (!PQntuples(result))
        ao_text_add(out, "ok");
    for (int row = 0; row < PQntuples(result); row++) {
        for (int column = 0; column < PQnfields(result); column++)
            ao_text_format(out, "%s%s", column ? "," : "(", PQgetvalue(result, row, column));
        ao_text_add(out, ")");
    }
}

static bool has_answered(client *client) {
    if (!PQconsumeInput(client->link)) give_up(client->link, "reading");
    while (client->is_busy && !PQisBusy(client->link)) {
        PGresult *result = PQgetResult(client->link);
        if (result)
            describe(&client->result, result);
        else
            ao_text_add(&client->reply, client->result.bytes);
        client->is_busy = result;
        PQclear(result);
    }
    return !client->is_busy;
}

static bool waits_for_lock(const client *client) {
    char sql[100];
    snprintf(sql, sizeof sql, "SELECT WHERE pg_blocking_pids(%d) <> '{}'", PQbackendPID(client->link));
    return must_run(monitor, sql);
}

bool postgres_is_waiting(int connection) {
    return clients[connection].is_busy;
}

bool postgres_waits_for(int waiter, int holder) {
    char sql[100];
    snprintf(sql, sizeof sql, "SELECT WHERE %d = ANY (pg_blocking_pids(%d))",
             PQbackendPID(clients[holder].link), PQbackendPID(clients[waiter].link));
    return must_run(monitor, sql);
}

/* Returns whether it was answered. */
static bool follow(client *client, bool may_wait) {
    for (int polls = 0; !has_answered(client); polls++) {
        int patience_ms = !client->has_waited || polls;
        bool is_silent = !poll(&(struct pollfd){PQsocket(client->link), .events = POLLIN}, 1, patience_ms);
        client->has_waited = is_silent && may_wait && waits_for_lock(client);
        if (client->has_waited) return false;
        if (polls == MOST_POLLS) give_up(client->link, "a statement that never ends");
    }
    return true;
}

/* Each answer may have released a lock. */
static void settle(void) {
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (client *client = clients; client < clients + CONNECTIONS; client++)
            has_news |= client->is_busy && follow(client, true);
    }
}

void postgres_send(int connection, const char *sql, bool closes_deadlock) {
    client *client = &clients[connection];
    /* PostgreSQL answers such a COMMIT with the word ROLLBACK, which drivers turn into an error. */
    bool commits_in_vain = !strcmp(sql, "COMMIT") && PQtransactionStatus(client->link) == PQTRANS_INERROR;
    if (closes_deadlock && PQtransactionStatus(client->link) == PQTRANS_INTRANS)
        must_run(client->link, "SET LOCAL deadlock_timeout = '1ms'");
    if (!PQsendQuery(client->link, sql)) give_up(client->link, sql);
    client->is_busy = true;
    client->has_waited = false;
    follow(client, !closes_deadlock);
    settle();
    if (!commits_in_vain) return;
    ao_text_clear(&client->reply);
    ao_text_add(&client->reply, "error 25P02");
}

const char *postgres_take(int connection) {
    static char taken[REPLY_SIZE];
    snprintf(taken, sizeof taken, "%s", clients[connection].reply.bytes);
    ao_text_clear(&clients[connection].reply);
    return taken;
}

/* A signal that came late would strike a later statement, so it goes only to one that waits. */
static void cancel(client *client) {
    char sql[100];
    snprintf(sql, sizeof sql, "SELECT pg_cancel_backend(%d)", PQbackendPID(client->link));
    must_run(monitor, sql);
    follow(client, false);
    settle();
}

void postgres_prepare(const char *sql, const char *isolation) {
    char setting[100];
    snprintf(setting, sizeof setting, "SET default_transaction_isolation = '%s'", isolation);
    for (client *client = clients; client < clients + CONNECTIONS; client++)
        if (client->is_busy) cancel(client);
    for (client *client = clients; client < clients + CONNECTIONS; client++) {
        if (PQtransactionStatus(client->link) != PQTRANS_IDLE) must_run(client->link, "ROLLBACK");
        must_run(client->link, setting);
        ao_text_clear(&client->reply);
    }
    must_run(monitor, sql);
}
