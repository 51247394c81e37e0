/* The storage half of `raft_io`. Term and vote are durable at once; the log changes later, in order. */
#ifndef RAFT_MODEL_DISK_H
#define RAFT_MODEL_DISK_H

#include "entries.h"

#include <anyorder.h>

struct disk {
    bool slow;               /* a write takes as long as the schedule says */
    int64_t attached_us;     /* tells this life's writes from those before a crash */
    struct write *unwritten; /* oldest first */
};

void disk_attach(struct disk *disk, struct raft_io *io);

/* Makes the oldest write durable, and tells the library. */
void disk_finish_write(ao_node *node, const ao_message *written);

/* The node's durable log; index 1 comes first. */
const struct flat_entry *disk_log(ao_node *node, size_t *count);

#endif
