/* An atomic register on three replicas: a reader asks a majority, and writes back what they disagree on. */
#include "peers.h"
#include "protocols.h"

#define WRITE_RETRY_US AO_MS(20)
#define READ_RETRY_US AO_MS(10)

enum { READS = 3 };

static const char *const replicas[PEERS] = {"replica1", "replica2", "replica3"};

/* Every payload. A version stands for its value, and an answer repeats the attempt that asked. */
struct packet {
    int attempt;
    int version;
};

struct writer {
    int version;
    bool busy;
    unsigned answers;
};

enum phase { IDLE, ASKING, WRITING_BACK };

struct reader {
    enum phase phase;
    int attempt;
    unsigned answers;
    int oldest, newest; /* among this attempt's answers */
    int seen;           /* the newest version that an earlier attempt found */
    int reads;
};

/* ---- Replicas, whose whole state is a version ---- */

static void start_replica(ao_node *node) {
    load(node, ao_state(node), sizeof(int));
}

static void on_get(ao_node *node, const ao_message *message) {
    struct packet answer = {AO_PAYLOAD(message, struct packet).attempt, *(int *)ao_state(node)};
    ao_send(node, message->from, "Value", &answer, sizeof answer);
}

static void on_put(ao_node *node, const ao_message *message) {
    int *version = ao_state(node);
    struct packet put = AO_PAYLOAD(message, struct packet);
    if (put.version > *version) {
        *version = put.version;
        save(node, version, sizeof *version);
    }
    ao_send(node, message->from, "Stored", &put, sizeof put);
}

static void replica_fields(ao_node *node, ao_fields *out) {
    show(out, "version", *(int *)ao_state(node));
}

/* ---- The writer ---- */

static bool writer_is_idle(ao_node *node, const ao_message *command) {
    (void)command;
    return !((const struct writer *)ao_state(node))->busy;
}

static void send_write(ao_node *node, const ao_message *cause) {
    (void)cause;
    const struct writer *writer = ao_state(node);
    struct packet put = {.version = writer->version};
    send_to_peers(node, replicas, ~writer->answers, "Put", &put, sizeof put);
    restart_timer(node, "Retry", WRITE_RETRY_US);
}

static void on_write(ao_node *node, const ao_message *command) {
    struct writer *writer = ao_state(node);
    *writer = (struct writer){.version = writer->version + 1, .busy = true};
    send_write(node, command);
}

static void on_write_stored(ao_node *node, const ao_message *message) {
    struct writer *writer = ao_state(node);
    if (AO_PAYLOAD(message, struct packet).version != writer->version) return;
    writer->answers |= bit_of(message->from);
    if (!is_majority(writer->answers)) return;
    writer->busy = false;
    ao_timer_cancel(node, .name = "Retry");
}

static void writer_fields(ao_node *node, ao_fields *out) {
    const struct writer *writer = ao_state(node);
    ao_field_int(out, "written", writer->version - writer->busy);
}

/* ---- The reader ---- */

static bool reader_is_idle(ao_node *node, const ao_message *command) {
    (void)command;
    return ((const struct reader *)ao_state(node))->phase == IDLE;
}

/* A read that times out starts over. */
static void start_read(ao_node *node, const ao_message *cause) {
    (void)cause;
    struct reader *reader = ao_state(node);
    reader->phase = ASKING;
    reader->answers = 0;
    struct packet get = {.attempt = ++reader->attempt};
    send_to_peers(node, replicas, ALL_PEERS, "Get", &get, sizeof get);
    restart_timer(node, "Retry", READ_RETRY_US);
}

static void finish_read(ao_node *node) {
    struct reader *reader = ao_state(node);
    reader->phase = IDLE;
    reader->reads++;
    ao_timer_cancel(node, .name = "Retry");
    ao_monotone(node, "reads never go back", reader->newest);
}

static void write_back(ao_node *node) {
    struct reader *reader = ao_state(node);
    reader->phase = WRITING_BACK;
    reader->answers = 0;
    reader->seen = reader->newest;
    struct packet put = {reader->attempt, reader->newest};
    send_to_peers(node, replicas, ALL_PEERS, "Put", &put, sizeof put);
}

static void on_value(ao_node *node, const ao_message *message) {
    struct reader *reader = ao_state(node);
    struct packet answer = AO_PAYLOAD(message, struct packet);
    if (reader->phase != ASKING || answer.attempt != reader->attempt) return;
    if (!reader->answers || answer.version < reader->oldest) reader->oldest = answer.version;
    if (!reader->answers || answer.version > reader->newest) reader->newest = answer.version;
    reader->answers |= bit_of(message->from);
    if (!is_majority(reader->answers)) return;

    if (reader->oldest == reader->newest || (reader->newest == reader->seen && planted("write-back-skipped")))
        finish_read(node);
    else
        write_back(node);
}

static void on_write_back_stored(ao_node *node, const ao_message *message) {
    struct reader *reader = ao_state(node);
    if (reader->phase != WRITING_BACK || AO_PAYLOAD(message, struct packet).attempt != reader->attempt)
        return;
    reader->answers |= bit_of(message->from);
    if (is_majority(reader->answers)) finish_read(node);
}

static void reader_fields(ao_node *node, ao_fields *out) {
    const struct reader *reader = ao_state(node);
    ao_field_int(out, "reads", reader->reads);
    show(out, "newest", reader->newest);
}

static void add_clients(ao_world *world) {
    ao_node *node =
        ao_add_node(world, "writer", .state_size = sizeof(struct writer), .fields = writer_fields);
    ao_on(node, "Write", on_write, .ready = writer_is_idle);
    ao_on(node, "Retry", send_write);
    ao_on(node, "Stored", on_write_stored);

    ao_command(world, "writer", "Write", 0, "{}");

    node = ao_add_node(world, "reader", .state_size = sizeof(struct reader), .fields = reader_fields);
    ao_on(node, "Read", start_read, .ready = reader_is_idle);
    ao_on(node, "Retry", start_read);
    ao_on(node, "Value", on_value);
    ao_on(node, "Stored", on_write_back_stored);
    for (int read = 0; read < READS; read++)
        ao_command(world, "reader", "Read", AO_MS(5) + AO_MS(10) * read, "{}");
}

void register_setup(ao_world *world) {
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE | AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_MS(200));
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, replicas[rank], .state_size = sizeof(int), .start = start_replica,
                                    .fields = replica_fields, .allow = AO_CRASH);
        ao_on(node, "Get", on_get);
        ao_on(node, "Put", on_put);
    }
    add_clients(world);
}
