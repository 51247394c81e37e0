/* A primary streams writes to a backup from a short log, and sends a snapshot in chunks once that runs out.
 */
#include "peers.h"
#include "protocols.h"

#define RETRY_US AO_MS(10)

enum { KEYS = 3, KEPT_ENTRIES = 4, WRITES = 9 };

struct entry {
    int index;
    int key;
    int amount;
};

struct table {
    int index; /* of the last entry that it holds */
    int totals[KEYS];
};

struct chunk {
    int index; /* of the snapshot */
    int key;
    int total;
};

struct primary {
    struct table table;
    struct entry log[KEPT_ENTRIES]; /* a ring */
    int acknowledged;
    bool awaits_answer;
    struct table snapshot; /* being sent, unless its index is 0 */
    int chunk_key;
};

struct backup {
    struct table table; /* stored */
    struct table incoming;
    int next_key;
};

static void apply(struct table *table, struct entry entry) {
    table->index = entry.index;
    table->totals[entry.key] += entry.amount;
}

/* Both states start with their table. */
static void table_fields(ao_node *node, ao_fields *out) {
    const struct table *table = ao_state(node);
    ao_field_int(out, "index", table->index);
    ao_field_open(out, "totals", AO_LIST);
    for (int key = 0; key < KEYS; key++) ao_field_int(out, NULL, table->totals[key]);
    ao_field_close(out);
}

/* ---- The primary ---- */

static void send_chunk(ao_node *node, int key) {
    struct primary *primary = ao_state(node);
    struct chunk chunk = {primary->snapshot.index, key, primary->snapshot.totals[key]};
    primary->chunk_key = key;
    ao_send(node, "backup", "Chunk", &chunk, sizeof chunk);
    restart_timer(node, "Retry", RETRY_US);
}

/* Sends the next entry, or starts a fresh snapshot. */
static void replicate(ao_node *node, const ao_message *cause) {
    (void)cause;
    struct primary *primary = ao_state(node);
    int behind = primary->table.index - primary->acknowledged;
    primary->snapshot.index = 0;
    primary->awaits_answer = behind > 0;
    if (behind > KEPT_ENTRIES) {
        primary->snapshot = primary->table;
        send_chunk(node, 0);
    } else if (behind > 0) {
        ao_send(node, "backup", "Entry", &primary->log[(primary->acknowledged + 1) % KEPT_ENTRIES],
                sizeof(struct entry));
        restart_timer(node, "Retry", RETRY_US);
    } else {
        ao_timer_cancel(node, .name = "Retry");
    }
}

static void on_add(ao_node *node, const ao_message *command) {
    struct primary *primary = ao_state(node);
    struct entry entry = {primary->table.index + 1, (int)ao_argument_int(command, "key"),
                          (int)ao_argument_int(command, "amount")};
    apply(&primary->table, entry);
    primary->log[entry.index % KEPT_ENTRIES] = entry;
    if (!primary->awaits_answer) replicate(node, command);
}

static void on_stored(ao_node *node, const ao_message *message) {
    struct primary *primary = ao_state(node);
    int index = AO_PAYLOAD(message, int);
    if (index <= primary->acknowledged) return;
    primary->acknowledged = index;
    replicate(node, message);
}

static void on_chunk_taken(ao_node *node, const ao_message *message) {
    const struct primary *primary = ao_state(node);
    struct chunk chunk = AO_PAYLOAD(message, struct chunk);
    if (chunk.index == primary->snapshot.index && chunk.key == primary->chunk_key)
        send_chunk(node, chunk.key + 1);
}

/* ---- The backup ---- */

static void start_backup(ao_node *node) {
    load(node, ao_state(node), sizeof(struct table));
}

static void store_and_answer(ao_node *node) {
    const struct backup *backup = ao_state(node);
    save(node, &backup->table, sizeof backup->table);
    ao_send(node, "primary", "Stored", &backup->table.index, sizeof backup->table.index);
}

static void on_entry(ao_node *node, const ao_message *message) {
    struct backup *backup = ao_state(node);
    struct entry entry = AO_PAYLOAD(message, struct entry);
    if (entry.index == backup->table.index + 1) apply(&backup->table, entry);
    store_and_answer(node);
}

static void on_chunk(ao_node *node, const ao_message *message) {
    struct backup *backup = ao_state(node);
    struct chunk chunk = AO_PAYLOAD(message, struct chunk);
    if (chunk.key == 0 && chunk.index >= backup->incoming.index) {
        backup->incoming.index = chunk.index;
        backup->next_key = 0;
    }
    if (chunk.key != backup->next_key) return;
    if (chunk.index != backup->incoming.index && !planted("mixed-snapshots")) return;
    backup->incoming.totals[backup->next_key++] = chunk.total;
    if (backup->next_key < KEYS) {
        ao_send(node, "primary", "ChunkTaken", &chunk, sizeof chunk);
        return;
    }
    if (backup->incoming.index > backup->table.index) backup->table = backup->incoming;
    store_and_answer(node);
}

void catch_up_setup(ao_world *world) {
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE | AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_MS(200));
    ao_node *node =
        ao_add_node(world, "primary", .state_size = sizeof(struct primary), .fields = table_fields);
    ao_on(node, "Add", on_add);
    ao_on(node, "Retry", replicate);
    ao_on(node, "Stored", on_stored);
    ao_on(node, "ChunkTaken", on_chunk_taken);
    node = ao_add_node(world, "backup", .state_size = sizeof(struct backup), .start = start_backup,
                       .fields = table_fields, .allow = AO_CRASH);
    ao_on(node, "Entry", on_entry);
    ao_on(node, "Chunk", on_chunk);
    ao_agree(world, "the backup ends as the primary does", "primary.totals, backup.totals");
    for (int write = 0; write < WRITES; write++)
        ao_command(world, "primary", "Add", AO_MS(10) * write, "{\"key\": %d, \"amount\": %d}", write % KEYS,
                   write + 1);
}
