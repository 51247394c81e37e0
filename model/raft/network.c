/* Sends and receives libraft's messages, and shows them in traces. */
#include "network.h"

#include "checks.h"
#include "server.h"

#include <anyorder/host.h>

/* Only as many entries are sent as the message has. */
struct packet {
    struct raft_message message; /* without pointers; its server is the sender */
    struct flat_entry entries[MAX_ENTRIES];
};

struct sent {
    struct sent *next;
    struct raft_io_send *request;
};

/* Copies only what the library's own encoding carries. Returns the type's name, or NULL for one that needs
 * snapshots or a transfer of leadership. */
static const char *pack(struct packet *packet, const struct raft_message *message) {
    struct raft_message *copy = &packet->message;
    switch (message->type) {
    case RAFT_IO_REQUEST_VOTE: copy->request_vote = message->request_vote; return "RequestVote";
    case RAFT_IO_REQUEST_VOTE_RESULT: copy->request_vote_result = message->request_vote_result; return "Vote";
    case RAFT_IO_APPEND_ENTRIES:
        copy->append_entries = message->append_entries;
        copy->append_entries.entries = NULL;
        entries_flatten(packet->entries, 0, message->append_entries.entries, copy->append_entries.n_entries);
        return "Append";
    case RAFT_IO_APPEND_ENTRIES_RESULT:
        copy->append_entries_result = message->append_entries_result;
        return "AppendResult";
    default: return NULL;
    }
}

static size_t packet_size(const struct packet *packet) {
    size_t count =
        packet->message.type == RAFT_IO_APPEND_ENTRIES ? packet->message.append_entries.n_entries : 0;
    return offsetof(struct packet, entries) +
           (count < MAX_ENTRIES ? count : MAX_ENTRIES) * sizeof(struct flat_entry);
}

/* The experiment: an immediate reply vouches only for the part of the log that its request covered. */
static void make_honest(struct raft_message *reply, const struct raft_append_entries *request) {
    if (!request || reply->type != RAFT_IO_APPEND_ENTRIES_RESULT) return;
    struct raft_append_entries_result *result = &reply->append_entries_result;
    raft_index covered = request->prev_log_index + request->n_entries;
    if (!result->rejected && result->last_log_index > covered) result->last_log_index = covered;
}

static int send_message(struct raft_io *io, struct raft_io_send *request, const struct raft_message *message,
                        raft_io_send_cb done) {
    struct server *server = io->impl;
    struct packet packet;
    packet.message = (struct raft_message){.type = message->type, .server_id = server->raft.id};
    const char *type = pack(&packet, message);
    if (!type)
        ao_end_run(AO_HERE, AO_MISTAKE, NULL, "the adapter carries no message of type %d", message->type);
    if (!type || !check_addressee(message, type)) return RAFT_NOCONNECTION;
    if (server->network.honest_replies) make_honest(&packet.message, server->network.answering);
    ao_send(ao_self(), server_name(message->server_id), type, &packet, packet_size(&packet));

    struct sent **last = &server->network.unconfirmed;
    while (*last) last = &(*last)->next;
    request->cb = done;
    *last = raft_malloc(sizeof **last);
    **last = (struct sent){.request = request};
    return 0;
}

void network_attach(struct network *network, struct raft_io *io) {
    network->honest_replies = ao_option_has("experiment", "honest-replies");
    io->send = send_message;
}

void network_confirm_sends(struct network *network) {
    while (network->unconfirmed) {
        struct sent sent = *network->unconfirmed;
        raft_free(network->unconfirmed);
        network->unconfirmed = sent.next;
        if (sent.request->cb) sent.request->cb(sent.request, 0);
    }
}

void network_receive(ao_node *node, const ao_message *message) {
    struct server *server = ao_state(node);
    const unsigned char *payload = message->payload;
    struct raft_message copy = *(const struct raft_message *)message->payload;
    copy.server_address = message->from;
    if (copy.type == RAFT_IO_APPEND_ENTRIES)
        copy.append_entries.entries = entries_inflate(
            (const void *)(payload + offsetof(struct packet, entries)), copy.append_entries.n_entries);
    server->network.answering = copy.type == RAFT_IO_APPEND_ENTRIES ? &copy.append_entries : NULL;
    server->network.receive(&server->io, &copy);
    server->network.answering = NULL;
}

/* ---- Traces ---- */

static void describe_append(const struct raft_append_entries *append, ao_fields *out) {
    ao_field_int(out, "term", (int64_t)append->term);
    ao_field_int(out, "after", (int64_t)append->prev_log_index);
    ao_field_int(out, "entries", append->n_entries);
    ao_field_int(out, "commit", (int64_t)append->leader_commit);
}

void network_describe(const ao_message *message, ao_fields *out) {
    const struct raft_message *body = message->payload;
    switch (body->type) {
    case RAFT_IO_REQUEST_VOTE:
        ao_field_int(out, "term", (int64_t)body->request_vote.term);
        ao_field_int(out, "last", (int64_t)body->request_vote.last_log_index);
        break;
    case RAFT_IO_REQUEST_VOTE_RESULT:
        ao_field_int(out, "term", (int64_t)body->request_vote_result.term);
        ao_field_int(out, "granted", body->request_vote_result.vote_granted);
        break;
    case RAFT_IO_APPEND_ENTRIES_RESULT:
        ao_field_int(out, "term", (int64_t)body->append_entries_result.term);
        ao_field_int(out, "rejected", (int64_t)body->append_entries_result.rejected);
        ao_field_int(out, "last", (int64_t)body->append_entries_result.last_log_index);
        break;
    default: describe_append(&body->append_entries, out);
    }
}
