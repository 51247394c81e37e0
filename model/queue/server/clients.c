/* The protocol, a line for each request and each answer. Any answer may be RETRY.
 *   PUT ID AMOUNT -> OK         TAKE -> JOB ID or NONE         DONE ID -> OK         LEDGER -> PAID
 * ID:AMOUNT... A job that has been taken is the client's until it is done or the connection ends. */
#include "queued.h"

#include <arpa/inet.h>
#include <err.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <stdlib.h>
#include <string.h>

typedef struct client {
    long job;
    struct client *next;
} client;

static client *clients;

static bool take_if_free(long id, long amount, void *taker) {
    (void)amount;
    for (const client *each = clients; each; each = each->next)
        if (each->job == id) return true;
    ((client *)taker)->job = id;
    return false;
}

static bool add_payment(long id, long amount, void *out) {
    return evbuffer_add_printf(out, " %ld:%ld", id, amount) > 0;
}

static bool answer(client *self, char *line, struct evbuffer *out) {
    char *rest = line + strcspn(line, " ");
    long id = strtol(rest, &rest, 10), amount = strtol(rest, NULL, 10);
    if (!strncmp(line, "PUT ", 4) && id > 0) {
        evbuffer_add_printf(out, "OK");
        return store_change("INSERT OR IGNORE INTO jobs VALUES (%ld, %ld, 'ready')", id, amount);
    }
    if (!strncmp(line, "DONE ", 5)) {
        evbuffer_add_printf(out, "OK");
        return store_change("UPDATE jobs SET state = 'done' WHERE id = %ld AND state = 'ready'", id);
    }
    if (!strcmp(line, "TAKE")) {
        self->job = 0;
        if (!store_read("SELECT id, amount FROM jobs WHERE state = 'ready'", take_if_free, self))
            return false;
        return evbuffer_add_printf(out, self->job ? "JOB %ld" : "NONE", self->job) > 0;
    }
    evbuffer_add_printf(out, "PAID");
    return !strcmp(line, "LEDGER") && store_read("SELECT id, amount FROM ledger", add_payment, out);
}

static char *take_request(struct evbuffer *in) {
    char *line = evbuffer_readln(in, NULL, EVBUFFER_EOL_CRLF);
    size_t size = evbuffer_get_length(in);
    if (line || !size || !has_bug("whole-reads")) return line;
    line = calloc(size + 1, 1);
    if (line) evbuffer_remove(in, line, size);
    return line;
}

static void read_requests(struct bufferevent *connection, void *self) {
    struct evbuffer *in = bufferevent_get_input(connection), *out = evbuffer_new();
    for (char *line; (line = take_request(in)); free(line)) {
        if (!*line) continue;
        store_lock();
        bool went_well = answer(self, line, out);
        store_unlock();
        if (went_well) bufferevent_write_buffer(connection, out);
        evbuffer_drain(out, evbuffer_get_length(out));
        evbuffer_add_printf(bufferevent_get_output(connection), went_well ? "\n" : "RETRY\n");
        if (*line == 'D') payers_wake();
    }
    evbuffer_free(out);
}

static void end_connection(struct bufferevent *connection, short why, void *self) {
    bufferevent_free(connection);
    if (has_bug("only-eof") && !(why & BEV_EVENT_EOF)) return;
    client **link = &clients;
    while (*link != self) link = &(*link)->next;
    *link = (*link)->next;
    free(self);
}

static void accept_client(struct evconnlistener *listener, int socket, struct sockaddr *address, int size,
                          void *base) {
    (void)listener, (void)address, (void)size;
    struct bufferevent *connection = bufferevent_socket_new(base, socket, BEV_OPT_CLOSE_ON_FREE);
    client *added = malloc(sizeof *added);
    if (!connection || !added) err(1, "accept");
    *added = (client){0, clients};
    clients = added;
    bufferevent_setcb(connection, read_requests, NULL, end_connection, added);
    bufferevent_enable(connection, EV_READ);
}

void clients_listen(struct event_base *base, int port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (!evconnlistener_new_bind(base, accept_client, base, LEV_OPT_REUSEABLE, -1,
                                 (struct sockaddr *)&address, sizeof address))
        err(1, "port %d", port);
}
