/* Keeps a server's term, vote and log in its node's store. */
#include "disk.h"

#include "checks.h"
#include "server.h"

#include <string.h>

#define FAST_WRITE_US 100

struct metadata {
    raft_term term;
    raft_id vote;
};

/* An append or a truncation. The library keeps the entries alive until it is called back. */
struct write {
    struct write *next;
    raft_index truncate_from; /* 0 for an append */
    const struct raft_entry *entries;
    unsigned count;
    struct raft_io_append *request;
};

const struct flat_entry *disk_log(ao_node *node, size_t *count) {
    size_t size = 0;
    const struct flat_entry *log = ao_store_get(node, "log", &size);
    *count = log ? size / sizeof *log : 0;
    return log;
}

static struct metadata stored_metadata(void) {
    const struct metadata *metadata = ao_store_get(ao_self(), "metadata", NULL);
    return metadata ? *metadata : (struct metadata){0};
}

static int store_metadata(struct metadata metadata) {
    ao_store_put(ao_self(), "metadata", &metadata, sizeof metadata);
    ao_commit(ao_self());
    return 0;
}

static void put_log(ao_node *node, const struct write *write) {
    struct flat_entry log[MAX_ENTRIES];
    size_t count = 0;
    const struct flat_entry *stored = disk_log(node, &count);
    if (write->truncate_from && count >= write->truncate_from) count = write->truncate_from - 1;
    if (count) memcpy(log, stored, count * sizeof *log);
    entries_flatten(log, count, write->entries, write->count);
    count += write->count;
    if (count <= MAX_ENTRIES) ao_store_put(node, "log", log, count * sizeof *log);
}

/* A slow disk is a message to oneself, which the schedule may lag; a fast one is a timer, which it may not.
 */
static int queue_write(struct raft_io *io, struct write write) {
    struct disk *disk = &((struct server *)io->impl)->disk;
    struct write **last = &disk->unwritten;
    while (*last) last = &(*last)->next;
    *last = raft_malloc(sizeof write);
    **last = write;

    ao_node *node = ao_self();
    if (disk->slow)
        ao_send(node, ao_name(node), "Written", &disk->attached_us, sizeof disk->attached_us);
    else
        ao_timer_set(node, "Written", .after_us = FAST_WRITE_US, .payload = &disk->attached_us,
                     .size = sizeof disk->attached_us);
    return 0;
}

void disk_finish_write(ao_node *node, const ao_message *written) {
    struct disk *disk = &((struct server *)ao_state(node))->disk;
    if (AO_PAYLOAD(written, int64_t) != disk->attached_us) return;
    struct write write = *disk->unwritten;
    raft_free(disk->unwritten);
    disk->unwritten = write.next;
    if (write.truncate_from) check_truncation(node, write.truncate_from);
    put_log(node, &write);
    ao_commit(node);
    if (write.request) write.request->cb(write.request, 0);
}

/* ---- What libraft calls ---- */

static int bootstrap(struct raft_io *io, const struct raft_configuration *configuration) {
    (void)io;
    if (stored_metadata().term) return RAFT_CANTBOOTSTRAP;
    struct raft_entry entry = {.term = 1, .type = RAFT_CHANGE};
    int status = raft_configuration_encode(configuration, &entry.buf);
    if (status) return status;
    put_log(ao_self(), &(struct write){.entries = &entry, .count = 1});
    raft_free(entry.buf.base);
    return store_metadata((struct metadata){.term = 1});
}

static int load(struct raft_io *io, raft_term *term, raft_id *vote, struct raft_snapshot **snapshot,
                raft_index *start_index, struct raft_entry **entries, size_t *count) {
    (void)io;
    *term = stored_metadata().term;
    *vote = stored_metadata().vote;
    *snapshot = NULL;
    *start_index = 1;
    const struct flat_entry *log = disk_log(ao_self(), count);
    *entries = entries_inflate(log, *count);
    return 0;
}

static int set_term(struct raft_io *io, raft_term term) {
    (void)io;
    return store_metadata((struct metadata){.term = term});
}

static int set_vote(struct raft_io *io, raft_id vote) {
    (void)io;
    return store_metadata((struct metadata){stored_metadata().term, vote});
}

static int append(struct raft_io *io, struct raft_io_append *request, const struct raft_entry entries[],
                  unsigned count, raft_io_append_cb done) {
    request->cb = done;
    return queue_write(io, (struct write){.entries = entries, .count = count, .request = request});
}

static int truncate_log(struct raft_io *io, raft_index index) {
    return queue_write(io, (struct write){.truncate_from = index});
}

/* A log never reaches the library's threshold for a snapshot, so those members stay empty. */
void disk_attach(struct disk *disk, struct raft_io *io) {
    disk->attached_us = ao_now();
    io->bootstrap = bootstrap;
    io->load = load;
    io->set_term = set_term;
    io->set_vote = set_vote;
    io->append = append;
    io->truncate = truncate_log;
}
