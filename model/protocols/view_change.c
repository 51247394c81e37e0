/* Viewstamped replication on three replicas, with a log so short that every message carries all of it. */
#include "peers.h"
#include "protocols.h"

#define RETRY_US AO_MS(10)
#define SUSPECT_US AO_MS(15)

enum { CLIENTS = 2 };

static const char *const replicas[PEERS] = {"replica1", "replica2", "replica3"};
static const char *const clients[CLIENTS] = {"client1", "client2"};

/* Each client makes one request, which is its rank. */
struct log {
    int view; /* in which a primary wrote it */
    int length;
    int requests[CLIENTS];
};

/* All of it is stored, and it is also the payload between replicas. */
struct replica {
    int view; /* it is changing views while this is above its log's */
    int committed;
    struct log log;
};

/* ---- Replicas ---- */

static bool is_primary(ao_node *node, int view) {
    return view % PEERS == rank_of(ao_name(node));
}

/* The log's length if it is not there. */
static int position_of(const struct log *log, int request) {
    int position = 0;
    while (position < log->length && log->requests[position] != request) position++;
    return position;
}

static void tell_others(ao_node *node, const char *type) {
    send_to_peers(node, replicas, ~bit_of(ao_name(node)), type, ao_state(node), sizeof(struct replica));
}

static void start_replica(ao_node *node) {
    load(node, ao_state(node), sizeof(struct replica));
}

static void commit_up_to(ao_node *node, int length) {
    struct replica *replica = ao_state(node);
    for (; replica->committed < length; replica->committed++) {
        ao_report(node, "one request at each position", replica->committed,
                  .text = clients[replica->log.requests[replica->committed]]);
        ao_timer_cancel(node, .name = "Suspect");
    }
    save(node, replica, sizeof *replica);
}

static void on_request(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    int request = rank_of(message->from);
    int position = position_of(&replica->log, request);
    if (position < replica->committed && position < replica->log.length) {
        ao_send(node, message->from, "Reply", NULL, 0);
    } else if (is_primary(node, replica->view) && replica->log.view == replica->view) {
        if (position == replica->log.length) replica->log.requests[replica->log.length++] = request;
        save(node, replica, sizeof *replica);
        tell_others(node, "Prepare");
    } else if (!ao_timer_count(node, .name = "Suspect")) {
        restart_timer(node, "Suspect", SUSPECT_US);
    }
}

/* Takes a primary's log and commit point; false if its view is over. */
static bool follow(ao_node *node, struct replica primary) {
    struct replica *replica = ao_state(node);
    if (primary.view < replica->view) return false;
    replica->view = primary.view;
    if (primary.log.view > replica->log.view || primary.log.length > replica->log.length)
        replica->log = primary.log;
    commit_up_to(node, primary.committed);
    return true;
}

static void on_prepare(ao_node *node, const ao_message *message) {
    if (follow(node, AO_PAYLOAD(message, struct replica)))
        ao_send(node, message->from, "PrepareOk", ao_state(node), sizeof(struct replica));
}

static void on_commit(ao_node *node, const ao_message *message) {
    follow(node, AO_PAYLOAD(message, struct replica));
}

/* One backup and the primary are a majority. */
static void on_prepare_ok(ao_node *node, const ao_message *message) {
    const struct replica *replica = ao_state(node);
    struct replica backup = AO_PAYLOAD(message, struct replica);
    int first = replica->committed;
    if (backup.view != replica->view || backup.log.length <= first) return;
    commit_up_to(node, backup.log.length);
    for (int position = first; position < replica->committed; position++)
        ao_send(node, clients[replica->log.requests[position]], "Reply", NULL, 0);
    tell_others(node, "Commit");
}

static void leave_for_view(ao_node *node, int view) {
    struct replica *replica = ao_state(node);
    replica->view = view;
    save(node, replica, sizeof *replica);
    ao_timer_cancel(node, .name = "Suspect");
    tell_others(node, "ViewChange");
}

static void on_suspect(ao_node *node, const ao_message *timer) {
    (void)timer;
    leave_for_view(node, ((const struct replica *)ao_state(node))->view + 1);
}

static bool is_better(const struct log *log, const struct log *other) {
    if (log->view != other->view && !planted("longest-log-wins")) return log->view > other->view;
    return log->length > other->length;
}

static void on_view_change(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    struct replica peer = AO_PAYLOAD(message, struct replica);
    if (peer.view > replica->view) leave_for_view(node, peer.view);
    if (peer.view != replica->view || !is_primary(node, peer.view) || replica->log.view == peer.view) return;
    if (is_better(&peer.log, &replica->log)) replica->log = peer.log;
    replica->log.view = replica->view;
    save(node, replica, sizeof *replica);
    ao_timer_cancel(node, .name = "Suspect");
    tell_others(node, "Prepare");
}

static void replica_fields(ao_node *node, ao_fields *out) {
    const struct replica *replica = ao_state(node);
    show(out, "view", replica->view);
    show(out, "committed", replica->committed);
    ao_field_varies(out);
    ao_field_open(out, "log", AO_LIST);
    for (int position = 0; position < replica->log.length; position++)
        ao_field_text(out, NULL, clients[replica->log.requests[position]]);
    ao_field_close(out);
}

/* ---- Clients, whose whole state is whether they were answered ---- */

static void send_request(ao_node *node, const ao_message *cause) {
    (void)cause;
    send_to_peers(node, replicas, ALL_PEERS, "Request", NULL, 0);
    restart_timer(node, "Retry", RETRY_US);
}

static void on_reply(ao_node *node, const ao_message *message) {
    (void)message;
    *(bool *)ao_state(node) = true;
    ao_timer_cancel(node, .name = "Retry");
}

static void client_fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "answered", *(bool *)ao_state(node));
}

void view_change_setup(ao_world *world) {
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE | AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_MS(200));
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, replicas[rank], .state_size = sizeof(struct replica),
                                    .start = start_replica, .fields = replica_fields, .allow = AO_CRASH);
        ao_on(node, "Request", on_request);
        ao_on(node, "Prepare", on_prepare);
        ao_on(node, "PrepareOk", on_prepare_ok);
        ao_on(node, "Commit", on_commit);
        ao_on(node, "Suspect", on_suspect);
        ao_on(node, "ViewChange", on_view_change);
    }
    for (int rank = 0; rank < CLIENTS; rank++) {
        ao_node *node =
            ao_add_node(world, clients[rank], .state_size = sizeof(bool), .fields = client_fields);
        ao_on(node, "Submit", send_request);
        ao_on(node, "Retry", send_request);
        ao_on(node, "Reply", on_reply);
        ao_command(world, clients[rank], "Submit", AO_MS(10) * rank, "{}");
    }
}
