/* Two-phase commit with presumed abort, in which a participant that is left in doubt also asks its peers. */
#include "peers.h"
#include "protocols.h"

#define RESEND_US AO_MS(10)
#define DOUBT_US AO_MS(35)
#define GIVE_UP_US AO_MS(80)
#define FLUSH_US AO_MS(5)

static const char *const participants[PEERS] = {"participant1", "participant2", "participant3"};

enum status { UNKNOWN, PREPARED, COMMITTED, ABORTED };

struct coordinator {
    enum status status; /* PREPARED while it collects votes */
    unsigned votes;
};

static bool is_decided(enum status status) {
    return status == COMMITTED || status == ABORTED;
}

static void report_decision(ao_node *node, enum status status) {
    ao_report(node, "all decide alike", 0, .text = status == COMMITTED ? "commit" : "abort");
}

/* ---- The coordinator ---- */

static void decide(ao_node *node, enum status status) {
    struct coordinator *coordinator = ao_state(node);
    coordinator->status = status;
    save(node, &status, sizeof status);
    report_decision(node, status);
    ao_timer_cancel(node, .name = "Resend");
    ao_timer_cancel(node, .name = "GiveUp");
    send_to_peers(node, participants, ALL_PEERS, "Decision", &status, sizeof status);
}

static void start_coordinator(ao_node *node) {
    struct coordinator *coordinator = ao_state(node);
    load(node, &coordinator->status, sizeof coordinator->status);
    if (coordinator->status == PREPARED) decide(node, ABORTED);
}

static void ask_for_votes(ao_node *node, const ao_message *cause) {
    (void)cause;
    const struct coordinator *coordinator = ao_state(node);
    send_to_peers(node, participants, ~coordinator->votes, "Prepare", NULL, 0);
    restart_timer(node, "Resend", RESEND_US);
}

static void on_begin(ao_node *node, const ao_message *command) {
    struct coordinator *coordinator = ao_state(node);
    if (coordinator->status != UNKNOWN) return;
    coordinator->status = PREPARED;
    save(node, &coordinator->status, sizeof coordinator->status);
    restart_timer(node, "GiveUp", GIVE_UP_US);
    ask_for_votes(node, command);
}

static void on_vote(ao_node *node, const ao_message *message) {
    struct coordinator *coordinator = ao_state(node);
    if (coordinator->status != PREPARED) return;
    if (AO_PAYLOAD(message, enum status) == ABORTED) {
        decide(node, ABORTED);
        return;
    }
    coordinator->votes |= bit_of(message->from);
    if (coordinator->votes == ALL_PEERS) decide(node, COMMITTED);
}

static void on_give_up(ao_node *node, const ao_message *timer) {
    (void)timer;
    decide(node, ABORTED);
}

static void on_inquiry(ao_node *node, const ao_message *message) {
    const struct coordinator *coordinator = ao_state(node);
    if (is_decided(coordinator->status))
        ao_send(node, message->from, "Decision", &coordinator->status, sizeof coordinator->status);
}

static void coordinator_fields(ao_node *node, ao_fields *out) {
    const struct coordinator *coordinator = ao_state(node);
    show(out, "status", coordinator->status);
    show(out, "votes", coordinator->votes);
}

/* ---- Participants, whose whole state is a status ---- */

static void start_participant(ao_node *node) {
    enum status *status = ao_state(node);
    load(node, status, sizeof *status);
    if (*status == PREPARED) restart_timer(node, "Doubt", DOUBT_US);
}

static void force_status(ao_node *node, enum status status) {
    *(enum status *)ao_state(node) = status;
    save(node, &status, sizeof status);
}

/* For a decision that others can repeat: it waits for the next flush. */
static void note_status(ao_node *node, enum status status) {
    *(enum status *)ao_state(node) = status;
    ao_store_put(node, "record", &status, sizeof status);
    restart_timer(node, "Flush", FLUSH_US);
}

static void on_flush(ao_node *node, const ao_message *timer) {
    (void)timer;
    ao_commit(node);
}

static void on_prepare(ao_node *node, const ao_message *message) {
    const enum status *status = ao_state(node);
    if (*status == UNKNOWN) {
        force_status(node, PREPARED);
        restart_timer(node, "Doubt", DOUBT_US);
    }
    ao_send(node, message->from, "Vote", status, sizeof *status);
}

static void on_decision(ao_node *node, const ao_message *message) {
    enum status decision = AO_PAYLOAD(message, enum status);
    report_decision(node, decision);
    if (is_decided(*(enum status *)ao_state(node))) return;
    ao_timer_cancel(node, .name = "Doubt");
    note_status(node, decision);
}

static void on_doubt(ao_node *node, const ao_message *timer) {
    (void)timer;
    ao_send(node, "coordinator", "Inquiry", NULL, 0);
    send_to_peers(node, participants, ~bit_of(ao_name(node)), "Inquiry", NULL, 0);
    restart_timer(node, "Doubt", DOUBT_US);
}

/* One that has not voted may still refuse, which frees the peer that asks. */
static void on_peer_inquiry(ao_node *node, const ao_message *message) {
    const enum status *status = ao_state(node);
    if (*status == UNKNOWN && planted("lazy-refusal"))
        note_status(node, ABORTED);
    else if (*status == UNKNOWN)
        force_status(node, ABORTED);
    if (is_decided(*status)) ao_send(node, message->from, "Decision", status, sizeof *status);
}

static void participant_fields(ao_node *node, ao_fields *out) {
    show(out, "status", *(enum status *)ao_state(node));
}

static bool nobody_is_in_doubt(ao_world *world) {
    (void)world;
    for (int rank = 0; rank < PEERS; rank++)
        if (*(enum status *)ao_state(ao_find(participants[rank])) == PREPARED) return false;
    return true;
}

void commit_setup(ao_world *world) {
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_MS(200));
    ao_node *node = ao_add_node(world, "coordinator", .state_size = sizeof(struct coordinator),
                                .start = start_coordinator, .fields = coordinator_fields);
    ao_on(node, "Begin", on_begin);
    ao_on(node, "Resend", ask_for_votes);
    ao_on(node, "Vote", on_vote);
    ao_on(node, "GiveUp", on_give_up);
    ao_on(node, "Inquiry", on_inquiry);
    for (int rank = 0; rank < PEERS; rank++) {
        node = ao_add_node(world, participants[rank], .state_size = sizeof(enum status),
                           .start = start_participant, .fields = participant_fields);
        ao_on(node, "Prepare", on_prepare);
        ao_on(node, "Decision", on_decision);
        ao_on(node, "Doubt", on_doubt);
        ao_on(node, "Inquiry", on_peer_inquiry);
        ao_on(node, "Flush", on_flush);
    }
    ao_check(world, .name = "nobody is left in doubt", .goal = nobody_is_in_doubt);
    ao_command(world, "coordinator", "Begin", 0, "{}");
}
