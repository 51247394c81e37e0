/* Chain replication. A master drops a silent server from the chain, and lets it join again at the tail. */
#include "systems.h"

#define HEARTBEAT_US AO_MS(400)
#define SILENCE_US AO_MS(1500)
#define CALM_US AO_MS(600)
#define RESEND_US AO_MS(50)
#define SHIFT_ENDS_US AO_SECONDS(8)

enum { SERVERS = 3, WRITES = 6, MAX_LOG = 32, MAX_BACK_OFF = 4, NOBODY = -1 };

static const char *const servers[SERVERS] = {"server1", "server2", "server3"};

/* The members are in the order of their stays. */
struct chain {
    int epoch;
    int stay[SERVERS]; /* the epoch in which each joined, or 0 if it is out */
    int joiner;        /* the tail, until it has caught up */
};

static const struct chain first_chain = {SERVERS, {1, 2, 3}, NOBODY};

struct master {
    struct chain chain;
    int64_t calm_until_us; /* nobody is dropped so soon after a change */
};

struct server {
    struct {
        struct chain chain;
        int synced_stay; /* its stay once it has caught up, and until then 0 */
        int length, log[MAX_LOG];
    } disk;
    int copied; /* how much its successor has, or NOBODY if that is unknown */
    int stable; /* how much all after it have */
    int resends;
};

struct forward {
    int epoch, position, value, length;
};

struct ack {
    int epoch, length, stable;
};

/* The member after `rank` if `direction` is 1, and the one before if it is -1. */
static int neighbour(const struct chain *chain, int rank, int direction) {
    int best = NOBODY;
    for (int other = 0; other < SERVERS; other++) {
        if (!chain->stay[other] || (chain->stay[other] - chain->stay[rank]) * direction <= 0) continue;
        if (best == NOBODY || (chain->stay[other] - chain->stay[best]) * direction < 0) best = other;
    }
    return best;
}

/* ---- The master, which does not crash ---- */

static void start_master(ao_node *node) {
    ((struct master *)ao_state(node))->chain = first_chain;
}

static void publish(ao_node *node, struct master *master) {
    const struct chain *chain = &master->chain;
    master->calm_until_us = ao_now() + CALM_US;
    for (int rank = 0; rank < SERVERS; rank++)
        if (chain->stay[rank]) ao_send(node, servers[rank], "Chain", chain, sizeof *chain);
}

static void on_heartbeat(ao_node *node, const ao_message *message) {
    struct master *master = ao_state(node);
    struct chain *chain = &master->chain;
    int rank = rank_of(message->from), synced_stay = AO_PAYLOAD(message, int);
    ao_timer_cancel(node, .group = rank + 1);
    ao_timer_set(node, "Silence", .after_us = SILENCE_US, .group = rank + 1);
    if (rank == chain->joiner &&
        (planted("earlier-stay-synced") ? synced_stay > 0 : synced_stay == chain->stay[rank]))
        chain->joiner = NOBODY;
    if (!chain->stay[rank] && chain->joiner == NOBODY) {
        chain->stay[rank] = ++chain->epoch;
        chain->joiner = rank;
        publish(node, master);
    } else {
        ao_send(node, message->from, "Chain", chain, sizeof *chain);
    }
}

/* The last member that has every write stays, however silent it is. */
static void on_silence(ao_node *node, const ao_message *timer) {
    struct master *master = ao_state(node);
    struct chain *chain = &master->chain;
    int rank = (int)timer->group - 1, others = 0;
    for (int other = 0; other < SERVERS; other++)
        others += other != rank && other != chain->joiner && chain->stay[other];
    if (ao_now() >= SHIFT_ENDS_US || !chain->stay[rank] || !others) return;
    if (ao_now() < master->calm_until_us) {
        ao_timer_set(node, "Silence", .after_us = CALM_US, .group = rank + 1);
        return;
    }
    if (rank == chain->joiner) chain->joiner = NOBODY;
    chain->stay[rank] = 0;
    chain->epoch++;
    publish(node, master);
}

/* ---- Servers ---- */

/* Tells the predecessor how far the log has got. The head has none, and answers the writers instead. */
static void acknowledge(ao_node *node, struct server *server) {
    int rank = rank_of(ao_name(node)), before = neighbour(&server->disk.chain, rank, -1);
    if (neighbour(&server->disk.chain, rank, 1) == NOBODY) server->stable = server->disk.length;
    struct ack ack = {server->disk.chain.epoch, server->disk.length, server->stable};
    if (before != NOBODY) ao_send(node, servers[before], "Ack", &ack, sizeof ack);
    for (int position = 0; before == NOBODY && position < server->stable; position++)
        ao_report(node, "an answered write keeps its place", position, .value = server->disk.log[position]);
}

static void forward(ao_node *node, struct server *server) {
    int rank = rank_of(ao_name(node)), after = neighbour(&server->disk.chain, rank, 1);
    ao_timer_cancel(node, .name = "Resend");
    if (!server->disk.chain.stay[rank] || after == NOBODY) return;
    if (server->copied != NOBODY && server->stable >= server->disk.length) return;
    struct forward next = {server->disk.chain.epoch, NOBODY, 0, server->disk.length};
    if (server->copied != NOBODY && server->copied < server->disk.length) {
        next.position = server->copied;
        next.value = server->disk.log[server->copied];
    }
    ao_send(node, servers[after], "Forward", &next, sizeof next);
    if (ao_now() < SHIFT_ENDS_US)
        restart_timer(node, "Resend", RESEND_US << lesser(server->resends, MAX_BACK_OFF));
}

static void on_resend(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct server *server = ao_state(node);
    server->resends++;
    forward(node, server);
}

static void on_beat(ao_node *node, const ao_message *timer) {
    (void)timer;
    const struct server *server = ao_state(node);
    ao_send(node, "master", "Heartbeat", &server->disk.synced_stay, sizeof server->disk.synced_stay);
    if (ao_now() < SHIFT_ENDS_US) restart_timer(node, "Beat", HEARTBEAT_US);
}

static void start_server(ao_node *node) {
    struct server *server = ao_state(node);
    server->disk.chain = first_chain;
    server->disk.synced_stay = first_chain.stay[rank_of(ao_name(node))];
    load(node, &server->disk, sizeof server->disk);
    server->copied = NOBODY;
    on_beat(node, NULL);
    forward(node, server);
}

/* A new stay starts with an empty log, as the old one may end in writes that nobody else got. */
static void on_chain(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    struct chain chain = AO_PAYLOAD(message, struct chain);
    int rank = rank_of(ao_name(node));
    if (chain.epoch <= server->disk.chain.epoch) return;
    bool new_stay = chain.stay[rank] && chain.stay[rank] != server->disk.chain.stay[rank];
    server->disk.chain = chain;
    if (new_stay) server->disk.synced_stay = 0;
    if (new_stay && !planted("wipe-not-stored")) server->disk.length = 0;
    save(node, &server->disk, sizeof server->disk);
    if (new_stay) server->disk.length = 0;
    server->copied = NOBODY;
    server->stable = server->resends = 0;
    forward(node, server);
}

/* Each write goes to every server, and only the head takes it. */
static void on_write(ao_node *node, const ao_message *command) {
    struct server *server = ao_state(node);
    int rank = rank_of(ao_name(node));
    if (!server->disk.chain.stay[rank] || neighbour(&server->disk.chain, rank, -1) != NOBODY) return;
    if (server->disk.length == MAX_LOG) return;
    server->disk.log[server->disk.length++] = (int)ao_argument_int(command, "value");
    save(node, &server->disk, sizeof server->disk);
    forward(node, server);
    acknowledge(node, server);
}

static void on_forward(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    struct forward next = AO_PAYLOAD(message, struct forward);
    if (next.epoch != server->disk.chain.epoch) return;
    bool is_new = next.position == server->disk.length;
    if (is_new) server->disk.log[server->disk.length++] = next.value;
    if (server->disk.length >= next.length)
        server->disk.synced_stay = server->disk.chain.stay[rank_of(ao_name(node))];
    save(node, &server->disk, sizeof server->disk);
    if (is_new) forward(node, server);
    acknowledge(node, server);
}

static void on_ack(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    struct ack ack = AO_PAYLOAD(message, struct ack);
    if (ack.epoch != server->disk.chain.epoch ||
        (ack.length <= server->copied && ack.stable <= server->stable))
        return;
    server->copied = ack.length;
    server->stable = lesser(ack.stable, server->disk.length);
    server->resends = 0;
    if (server->copied < server->disk.length || server->stable == server->disk.length) forward(node, server);
    acknowledge(node, server);
}

static void server_fields(ao_node *node, ao_fields *out) {
    const struct server *server = ao_state(node);
    show(out, "epoch", server->disk.chain.epoch);
    show(out, "stay", server->disk.chain.stay[rank_of(ao_name(node))]);
    show(out, "length", server->disk.length);
}

void chain_setup(ao_world *world) {
    ao_contract(world, .horizon_us = SHIFT_ENDS_US + AO_SECONDS(1), .max_delay_us = AO_MS(500),
                .max_outage_us = AO_MS(1400));
    ao_link(world, .ordered = true, .allow = AO_LOSE, .latency_us = AO_MS(10));
    ao_node *master =
        ao_add_node(world, "master", .state_size = sizeof(struct master), .start = start_master);
    ao_on(master, "Heartbeat", on_heartbeat);
    ao_on(master, "Silence", on_silence);
    for (int rank = 0; rank < SERVERS; rank++) {
        ao_node *node =
            ao_add_node(world, servers[rank], .state_size = sizeof(struct server), .start = start_server,
                        .fields = server_fields, .allow = AO_CRASH | AO_PAUSE);
        ao_on(node, "Beat", on_beat);
        ao_on(node, "Resend", on_resend);
        ao_on(node, "Chain", on_chain);
        ao_on(node, "Write", on_write);
        ao_on(node, "Forward", on_forward);
        ao_on(node, "Ack", on_ack);
        for (int value = 1; value <= WRITES; value++)
            ao_command(world, servers[rank], "Write", AO_MS(1100) * value - AO_MS(600), "{\"value\": %d}",
                       value);
    }
}
