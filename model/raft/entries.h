/* Log entries without pointers, as they lie on disk and travel in messages. */
#ifndef RAFT_MODEL_ENTRIES_H
#define RAFT_MODEL_ENTRIES_H

#include <raft.h>
#include <stdint.h>

/* An entry has room for the configuration of three servers. A longer log ends the run as a mistake. */
enum { MAX_ENTRY_BYTES = 64, MAX_ENTRIES = 64 };

struct flat_entry {
    raft_term term;
    uint32_t type;
    uint32_t size;
    unsigned char bytes[MAX_ENTRY_BYTES];
};

/* Copies `count` entries to flat[first] and on, in an array of MAX_ENTRIES. */
void entries_flatten(struct flat_entry *flat, size_t first, const struct raft_entry *entries, size_t count);

/* An array and one batch of data on the library's heap, for it to own; NULL if `count` is 0. */
struct raft_entry *entries_inflate(const struct flat_entry *flat, size_t count);

/* The number that a command entry holds, or 0 for any other entry. */
int64_t entry_command(const struct flat_entry *entry);

#endif
