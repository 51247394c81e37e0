/* Numbered nodes, quorums, timers and stored records for the protocols. */
#include "peers.h"

#include <string.h>

int rank_of(const char *name) {
    return name[strlen(name) - 1] - '1';
}

unsigned bit_of(const char *name) {
    return 1U << rank_of(name);
}

bool is_majority(unsigned peers) {
    return __builtin_popcount(peers) > PEERS / 2;
}

void restart_timer(ao_node *node, const char *name, int64_t after_us) {
    ao_timer_cancel(node, .name = name);
    ao_timer_set(node, name, .after_us = after_us);
}

void save(ao_node *node, const void *record, size_t size) {
    ao_store_put(node, "record", record, size);
    ao_commit(node);
}

bool load(ao_node *node, void *record, size_t size) {
    const void *stored = ao_store_get(node, "record", NULL);
    if (stored) memcpy(record, stored, size);
    return stored != NULL;
}

void show(ao_fields *out, const char *name, int64_t value) {
    ao_field_varies(out);
    ao_field_int(out, name, value);
}
