/* Converts log entries between libraft's form and the flat one. */
#include "entries.h"

#include <anyorder/host.h>
#include <string.h>

void entries_flatten(struct flat_entry *flat, size_t first, const struct raft_entry *entries, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const struct raft_entry *entry = &entries[index];
        if (first + index >= MAX_ENTRIES || entry->buf.len > MAX_ENTRY_BYTES) {
            ao_end_run(AO_HERE, AO_MISTAKE, NULL, "the log has outgrown MAX_ENTRIES or MAX_ENTRY_BYTES");
            return;
        }
        flat[first + index] = (struct flat_entry){entry->term, entry->type, (uint32_t)entry->buf.len, {0}};
        memcpy(flat[first + index].bytes, entry->buf.base, entry->buf.len);
    }
}

struct raft_entry *entries_inflate(const struct flat_entry *flat, size_t count) {
    if (!count) return NULL;
    struct raft_entry *entries = raft_calloc(count, sizeof *entries);
    unsigned char *batch = raft_calloc(count, MAX_ENTRY_BYTES);
    for (size_t index = 0; index < count; index++) {
        struct raft_buffer data = {batch + index * MAX_ENTRY_BYTES, flat[index].size};
        memcpy(data.base, flat[index].bytes, data.len);
        entries[index] = (struct raft_entry){flat[index].term, (unsigned short)flat[index].type, data, batch};
    }
    return entries;
}

int64_t entry_command(const struct flat_entry *entry) {
    int64_t command = 0;
    if (entry->type == RAFT_COMMAND) memcpy(&command, entry->bytes, sizeof command);
    return command;
}
