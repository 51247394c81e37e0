/* Single-decree Paxos: three proposers, one after another, ask three acceptors to choose a value. */
#include "peers.h"
#include "protocols.h"

#define RETRY_US AO_MS(30)

static const char *const acceptors[PEERS] = {"acceptor1", "acceptor2", "acceptor3"};
static const char *const proposers[PEERS] = {"proposer1", "proposer2", "proposer3"};

struct proposal {
    int ballot; /* 0 means none */
    int value;
};

/* All of it is stored, and it is also the payload of every answer. */
struct acceptor {
    int promised;
    struct proposal accepted;
};

enum phase { IDLE, PREPARING, PROPOSING, DECIDED };

struct proposer {
    struct proposal own; /* stored, so that no ballot is used twice */
    enum phase phase;
    unsigned answers;
    struct proposal latest; /* the highest that this ballot's promises told of */
    int rival_ballot;
};

/* ---- Acceptors ---- */

static void start_acceptor(ao_node *node) {
    load(node, ao_state(node), sizeof(struct acceptor));
}

static void on_prepare(ao_node *node, const ao_message *message) {
    struct acceptor *acceptor = ao_state(node);
    int ballot = AO_PAYLOAD(message, int);
    if (ballot < acceptor->promised) {
        ao_send(node, message->from, "Refused", acceptor, sizeof *acceptor);
        return;
    }
    acceptor->promised = ballot;
    save(node, acceptor, sizeof *acceptor);
    ao_send(node, message->from, "Promise", acceptor, sizeof *acceptor);
}

static void on_accept(ao_node *node, const ao_message *message) {
    struct acceptor *acceptor = ao_state(node);
    struct proposal proposal = AO_PAYLOAD(message, struct proposal);
    if (proposal.ballot < acceptor->promised) {
        ao_send(node, message->from, "Refused", acceptor, sizeof *acceptor);
        return;
    }
    if (proposal.ballot > acceptor->promised && !planted("accept-keeps-promise"))
        acceptor->promised = proposal.ballot;
    acceptor->accepted = proposal;
    save(node, acceptor, sizeof *acceptor);
    ao_send(node, message->from, "Accepted", acceptor, sizeof *acceptor);
}

static void acceptor_fields(ao_node *node, ao_fields *out) {
    const struct acceptor *acceptor = ao_state(node);
    show(out, "promised", acceptor->promised);
    show(out, "ballot", acceptor->accepted.ballot);
    show(out, "value", acceptor->accepted.value);
}

/* ---- Proposers ---- */

static void open_ballot(ao_node *node) {
    struct proposer *proposer = ao_state(node);
    int rank = rank_of(ao_name(node));
    int ballot = proposer->own.ballot ? proposer->own.ballot + PEERS : rank + 1;
    while (ballot < proposer->rival_ballot) ballot += PEERS;
    *proposer = (struct proposer){.own = {ballot, proposer->own.value}, .phase = PREPARING};
    save(node, &proposer->own, sizeof proposer->own);
    send_to_peers(node, acceptors, ALL_PEERS, "Prepare", &ballot, sizeof ballot);
    restart_timer(node, "Retry", RETRY_US + AO_MS(7) * rank);
}

static void start_proposer(ao_node *node) {
    struct proposer *proposer = ao_state(node);
    if (load(node, &proposer->own, sizeof proposer->own)) open_ballot(node);
}

static void on_propose(ao_node *node, const ao_message *command) {
    struct proposer *proposer = ao_state(node);
    proposer->own.value = (int)ao_argument_int(command, "value");
    open_ballot(node);
}

static void on_retry(ao_node *node, const ao_message *timer) {
    (void)timer;
    open_ballot(node);
}

static void on_promise(ao_node *node, const ao_message *message) {
    struct proposer *proposer = ao_state(node);
    struct acceptor answer = AO_PAYLOAD(message, struct acceptor);
    if (proposer->phase != PREPARING || answer.promised != proposer->own.ballot) return;
    if (answer.accepted.ballot > proposer->latest.ballot) proposer->latest = answer.accepted;
    proposer->answers |= bit_of(message->from);
    if (!is_majority(proposer->answers)) return;

    if (proposer->latest.ballot) proposer->own.value = proposer->latest.value;
    proposer->phase = PROPOSING;
    proposer->answers = 0;
    send_to_peers(node, acceptors, ALL_PEERS, "Accept", &proposer->own, sizeof proposer->own);
}

static void on_accepted(ao_node *node, const ao_message *message) {
    struct proposer *proposer = ao_state(node);
    struct acceptor answer = AO_PAYLOAD(message, struct acceptor);
    if (proposer->phase != PROPOSING || answer.accepted.ballot != proposer->own.ballot) return;
    proposer->answers |= bit_of(message->from);
    if (!is_majority(proposer->answers)) return;

    proposer->phase = DECIDED;
    ao_timer_cancel(node, .name = "Retry");
    ao_report(node, "one value is chosen", 0, .value = proposer->own.value);
}

static void on_refused(ao_node *node, const ao_message *message) {
    struct proposer *proposer = ao_state(node);
    int promised = AO_PAYLOAD(message, struct acceptor).promised;
    if (promised > proposer->rival_ballot) proposer->rival_ballot = promised;
}

static void proposer_fields(ao_node *node, ao_fields *out) {
    const struct proposer *proposer = ao_state(node);
    show(out, "ballot", proposer->own.ballot);
    show(out, "value", proposer->own.value);
    ao_field_int(out, "decided", proposer->phase == DECIDED);
}

void paxos_setup(ao_world *world) {
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_MS(200));
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, acceptors[rank], .state_size = sizeof(struct acceptor),
                                    .start = start_acceptor, .fields = acceptor_fields);
        ao_on(node, "Prepare", on_prepare);
        ao_on(node, "Accept", on_accept);
    }
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, proposers[rank], .state_size = sizeof(struct proposer),
                                    .start = start_proposer, .fields = proposer_fields);
        ao_on(node, "Propose", on_propose);
        ao_on(node, "Retry", on_retry);
        ao_on(node, "Promise", on_promise);
        ao_on(node, "Accepted", on_accepted);
        ao_on(node, "Refused", on_refused);
        ao_command(world, proposers[rank], "Propose", AO_MS(20) * rank, "{\"value\": %d}", 100 * (rank + 1));
    }
}
