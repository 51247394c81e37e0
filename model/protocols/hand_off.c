/* A shard moves along three servers, each time under a higher epoch, while a client adds to it. */
#include "peers.h"
#include "protocols.h"

#define RETRY_US AO_MS(20)

enum { WRITES = 2 };

static const char *const servers[PEERS] = {"server1", "server2", "server3"};

struct shard {
    int epoch;
    int last_write; /* the client numbers its writes, and makes one at a time */
};

enum role { ABSENT, OWNING, SENDING };

/* All of it is stored. */
struct server {
    enum role role;
    struct shard shard; /* its epoch outlives it, to refuse an old transfer */
};

struct client {
    int write;
    bool busy;
    int server_rank;
};

/* ---- Servers ---- */

static void send_shard(ao_node *node, const ao_message *cause) {
    (void)cause;
    const struct server *server = ao_state(node);
    const char *next = servers[(rank_of(ao_name(node)) + 1) % PEERS];
    ao_send(node, next, "Transfer", &server->shard, sizeof server->shard);
    restart_timer(node, "Retry", RETRY_US);
}

static void start_server(ao_node *node) {
    struct server *server = ao_state(node);
    if (!load(node, server, sizeof *server) && rank_of(ao_name(node)) == 0)
        *server = (struct server){.role = OWNING, .shard = {.epoch = 1}};
    if (server->role == SENDING) send_shard(node, NULL);
}

/* A move that a crash cut short is given again, and then finds that it has begun. */
static bool has_had_shard(ao_node *node, const ao_message *command) {
    (void)command;
    return ((const struct server *)ao_state(node))->shard.epoch > 0;
}

static void on_move(ao_node *node, const ao_message *command) {
    struct server *server = ao_state(node);
    if (server->role != OWNING) return;
    server->role = SENDING;
    server->shard.epoch++;
    save(node, server, sizeof *server);
    send_shard(node, command);
}

static void on_transfer(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    struct shard shard = AO_PAYLOAD(message, struct shard);
    if (shard.epoch > server->shard.epoch) {
        *server = (struct server){OWNING, shard};
        save(node, server, sizeof *server);
    }
    ao_send(node, message->from, "Taken", &shard.epoch, sizeof shard.epoch);
}

static void on_taken(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    if (server->role != SENDING || AO_PAYLOAD(message, int) != server->shard.epoch) return;
    *server = (struct server){.role = ABSENT, .shard = {.epoch = server->shard.epoch}};
    save(node, planted("epoch-deleted") ? &(struct server){.role = ABSENT} : server, sizeof *server);
    ao_timer_cancel(node, .name = "Retry");
}

static void on_put(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    int write = AO_PAYLOAD(message, int);
    if (server->role == OWNING && write > server->shard.last_write) {
        server->shard.last_write = write;
        ao_token_apply(node, "write", write);
        save(node, server, sizeof *server);
    }
    ao_send(node, message->from, server->role == OWNING ? "Written" : "NotHere", &write, sizeof write);
}

static void server_fields(ao_node *node, ao_fields *out) {
    const struct server *server = ao_state(node);
    show(out, "role", server->role);
    show(out, "epoch", server->shard.epoch);
    show(out, "last_write", server->shard.last_write);
}

/* ---- The client ---- */

static bool client_is_idle(ao_node *node, const ao_message *command) {
    (void)command;
    return !((const struct client *)ao_state(node))->busy;
}

static void send_write(ao_node *node, const ao_message *cause) {
    (void)cause;
    const struct client *client = ao_state(node);
    ao_send(node, servers[client->server_rank], "Put", &client->write, sizeof client->write);
    restart_timer(node, "Retry", RETRY_US);
}

static void on_write(ao_node *node, const ao_message *command) {
    struct client *client = ao_state(node);
    client->busy = true;
    ao_token_issue(node, "write", ++client->write);
    ao_commit(node);
    send_write(node, command);
}

static void on_written(ao_node *node, const ao_message *message) {
    struct client *client = ao_state(node);
    if (AO_PAYLOAD(message, int) != client->write) return;
    client->busy = false;
    ao_timer_cancel(node, .name = "Retry");
}

/* The next retry goes to the next server. */
static void on_not_here(ao_node *node, const ao_message *message) {
    struct client *client = ao_state(node);
    if (client->busy && rank_of(message->from) == client->server_rank)
        client->server_rank = (client->server_rank + 1) % PEERS;
}

static void add_client(ao_world *world) {
    ao_node *node = ao_add_node(world, "client", .state_size = sizeof(struct client));
    ao_on(node, "Write", on_write, .ready = client_is_idle);
    ao_on(node, "Retry", send_write);
    ao_on(node, "Written", on_written);
    ao_on(node, "NotHere", on_not_here);
    for (int write = 0; write < WRITES; write++)
        ao_command(world, "client", "Write", AO_MS(40) * write, "{}");
}

void hand_off_setup(ao_world *world) {
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE | AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_MS(200));
    ao_token_kind(world, "write", .where = AO_STORE);
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, servers[rank], .state_size = sizeof(struct server),
                                    .start = start_server, .fields = server_fields, .allow = AO_CRASH);
        ao_on(node, "Move", on_move, .ready = has_had_shard);
        ao_on(node, "Retry", send_shard);
        ao_on(node, "Transfer", on_transfer);
        ao_on(node, "Taken", on_taken);
        ao_on(node, "Put", on_put);
    }
    add_client(world);
    ao_command(world, "server1", "Move", AO_MS(15), "{}");
    ao_command(world, "server2", "Move", AO_MS(55), "{}");
}
