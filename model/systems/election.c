/* Three replicas elect a leader and copy its log, as in Raft. One periodic timer drives every time-out. */
#include "systems.h"

#define TICK_US AO_MS(10)

enum { REPLICAS = 3, MAX_LOG = 32, PROPOSALS = 4, HEARTBEAT_TICKS = 2, ELECTION_TICKS = 6, NO_OP = 0 };

static const char *const replicas[REPLICAS] = {"replica1", "replica2", "replica3"};

struct entry {
    int term, value;
};

enum role { FOLLOWER, CANDIDATE, LEADER };

struct replica {
    struct {
        int term;
        int voted_for; /* a rank plus one */
        int commit;    /* stored along with the next change, as it may lag */
        int length;
        struct entry log[MAX_LOG + 1]; /* from 1 */
    } disk;
    enum role role;
    int idle_ticks, timeout_ticks;
    int next[REPLICAS], match[REPLICAS];
};

struct ballot {
    int term, length, last_term;
};

struct append {
    int term, previous, previous_term, commit;
    struct entry entry; /* none if its term is 0 */
};

struct appended {
    int term, accepted;
    int index; /* up to which the logs are known to match */
};

static void reset_timeout(ao_node *node, struct replica *replica) {
    replica->idle_ticks = 0;
    replica->timeout_ticks = ELECTION_TICKS + (int)ao_random(node, "timeout", ELECTION_TICKS);
}

static void start_replica(ao_node *node) {
    struct replica *replica = ao_state(node);
    load(node, &replica->disk, sizeof replica->disk);
    reset_timeout(node, replica);
    ao_timer_set(node, "Tick", .after_us = TICK_US, .periodic = true);
}

/* Steps down for a later term. False if the message is of an earlier one. */
static bool is_current(ao_node *node, struct replica *replica, int term) {
    if (term > replica->disk.term) {
        replica->disk.term = term;
        replica->disk.voted_for = 0;
        replica->role = FOLLOWER;
        save(node, &replica->disk, sizeof replica->disk);
    }
    return term == replica->disk.term;
}

static void commit_to(ao_node *node, struct replica *replica, int index) {
    while (replica->disk.commit < index) {
        struct entry entry = replica->disk.log[++replica->disk.commit];
        ao_report(node, "one entry at each index", replica->disk.commit,
                  .value = entry.term * 100 + entry.value);
    }
}

/* ---- Leading ---- */

static void send_append(ao_node *node, const struct replica *replica, int peer) {
    int previous = replica->next[peer] - 1;
    struct append append = {
        replica->disk.term, previous, replica->disk.log[previous].term, replica->disk.commit, {0, 0}};
    if (previous < replica->disk.length) append.entry = replica->disk.log[previous + 1];
    ao_send(node, replicas[peer], "Append", &append, sizeof append);
}

static void broadcast(ao_node *node, struct replica *replica) {
    replica->idle_ticks = 0;
    for (int peer = 0; peer < REPLICAS; peer++)
        if (peer != rank_of(ao_name(node))) send_append(node, replica, peer);
}

static void extend_log(ao_node *node, struct replica *replica, int value) {
    if (replica->disk.length == MAX_LOG) return;
    replica->disk.log[++replica->disk.length] = (struct entry){replica->disk.term, value};
    save(node, &replica->disk, sizeof replica->disk);
    broadcast(node, replica);
}

/* Each proposal goes to every replica, and only a leader takes it. */
static void on_propose(ao_node *node, const ao_message *command) {
    struct replica *replica = ao_state(node);
    if (replica->role == LEADER) extend_log(node, replica, (int)ao_argument_int(command, "value"));
}

static void on_appended(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    struct appended reply = AO_PAYLOAD(message, struct appended);
    int peer = rank_of(message->from);
    if (!is_current(node, replica, reply.term) || replica->role != LEADER) return;
    if (reply.accepted && reply.index <= replica->match[peer]) return;
    if (reply.accepted) replica->match[peer] = reply.index;
    replica->next[peer] = lesser(greater(reply.index, replica->match[peer]), replica->disk.length) + 1;
    /* The leader and one follower are a majority. */
    if (replica->disk.log[replica->match[peer]].term == replica->disk.term || planted("old-term-committed"))
        commit_to(node, replica, replica->match[peer]);
    if (replica->next[peer] <= replica->disk.length) send_append(node, replica, peer);
}

/* ---- Following ---- */

static void on_append(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    struct append append = AO_PAYLOAD(message, struct append);
    if (!is_current(node, replica, append.term)) return;
    replica->role = FOLLOWER;
    replica->idle_ticks = 0;
    struct appended reply = {append.term, false, replica->disk.commit};
    if (append.previous <= replica->disk.length &&
        replica->disk.log[append.previous].term == append.previous_term) {
        int index = append.previous + (append.entry.term != 0);
        if (append.entry.term &&
            (index > replica->disk.length || replica->disk.log[index].term != append.entry.term)) {
            replica->disk.log[index] = append.entry;
            replica->disk.length = index;
            save(node, &replica->disk, sizeof replica->disk);
        }
        commit_to(node, replica,
                  lesser(append.commit, planted("commit-past-match") ? replica->disk.length : index));
        reply = (struct appended){append.term, true, index};
    }
    ao_send(node, message->from, "Appended", &reply, sizeof reply);
}

/* ---- Elections ---- */

static void campaign(ao_node *node, struct replica *replica) {
    int rank = rank_of(ao_name(node));
    replica->role = CANDIDATE;
    replica->disk.term++;
    replica->disk.voted_for = rank + 1;
    save(node, &replica->disk, sizeof replica->disk);
    reset_timeout(node, replica);
    struct ballot ballot = {replica->disk.term, replica->disk.length,
                            replica->disk.log[replica->disk.length].term};
    for (int peer = 0; peer < REPLICAS; peer++)
        if (peer != rank) ao_send(node, replicas[peer], "Ballot", &ballot, sizeof ballot);
}

static void on_ballot(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    struct ballot ballot = AO_PAYLOAD(message, struct ballot);
    if (!is_current(node, replica, ballot.term) || replica->disk.voted_for) return;
    int last_term = replica->disk.log[replica->disk.length].term;
    if (ballot.last_term < last_term ||
        (ballot.last_term == last_term && ballot.length < replica->disk.length))
        return;
    replica->disk.voted_for = rank_of(message->from) + 1;
    save(node, &replica->disk, sizeof replica->disk);
    reset_timeout(node, replica);
    ao_send(node, message->from, "Vote", &ballot.term, sizeof ballot.term);
}

static void on_vote(ao_node *node, const ao_message *message) {
    struct replica *replica = ao_state(node);
    if (!is_current(node, replica, AO_PAYLOAD(message, int)) || replica->role != CANDIDATE) return;
    replica->role = LEADER;
    ao_report(node, "one leader in each term", replica->disk.term, .text = ao_name(node));
    for (int peer = 0; peer < REPLICAS; peer++) {
        replica->next[peer] = replica->disk.length + 1;
        replica->match[peer] = 0;
    }
    extend_log(node, replica, NO_OP);
}

static void on_tick(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct replica *replica = ao_state(node);
    replica->idle_ticks++;
    if (replica->role == LEADER && replica->idle_ticks >= HEARTBEAT_TICKS) broadcast(node, replica);
    if (replica->role != LEADER && replica->idle_ticks >= replica->timeout_ticks) campaign(node, replica);
}

static void replica_fields(ao_node *node, ao_fields *out) {
    const struct replica *replica = ao_state(node);
    show(out, "role", replica->role);
    show(out, "term", replica->disk.term);
    show(out, "length", replica->disk.length);
    show(out, "commit", replica->disk.commit);
}

void election_setup(ao_world *world) {
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_MS(600), .settle_us = AO_MS(200),
                .max_outage_us = AO_MS(50));
    for (int rank = 0; rank < REPLICAS; rank++) {
        ao_node *node = ao_add_node(world, replicas[rank], .state_size = sizeof(struct replica),
                                    .start = start_replica, .fields = replica_fields);
        ao_on(node, "Tick", on_tick);
        ao_on(node, "Propose", on_propose);
        ao_on(node, "Append", on_append);
        ao_on(node, "Appended", on_appended);
        ao_on(node, "Ballot", on_ballot);
        ao_on(node, "Vote", on_vote);
        for (int value = 1; value <= PROPOSALS; value++)
            ao_command(world, replicas[rank], "Propose", AO_MS(45) + AO_MS(80) * value, "{\"value\": %d}",
                       value);
    }
}
