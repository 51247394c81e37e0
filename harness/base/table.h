/* A map from well-mixed 64-bit keys to pointers, which is emptied in constant time.
 * Callers use a hash as the identity of what they store, as the digest does. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct table_slot {
    uint64_t key;
    uint64_t stamp; /* in use while it is the table's generation plus one */
    void *value;
} table_slot;

/* A zeroed table is empty. */
typedef struct table {
    table_slot *slots;
    size_t capacity, count;
    uint64_t generation;
} table;

static inline void *table_get(const table *table, uint64_t key) {
    if (!table->count) return NULL;
    for (size_t at = key;; at++) {
        const table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->stamp <= table->generation) return NULL;
        if (slot->key == key) return slot->value;
    }
}

/* Where the key's value is, NULL if the key is new. Valid until the next call. */
void **table_place(table *table, uint64_t key);

static inline void table_empty(table *table) {
    table->generation++;
    table->count = 0;
}

void table_free(table *table);

#endif
