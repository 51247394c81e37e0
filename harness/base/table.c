/* A map from well-mixed 64-bit keys to pointers, with linear probing. */
#include "base/table.h"

#include "base/memory.h"

static table_slot *probe(const table *table, uint64_t key) {
    for (size_t at = key;; at++) {
        table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->stamp <= table->generation || slot->key == key) return slot;
    }
}

static void grow(table *table) {
    struct table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 32;
    table->slots = memory_zeroed(table->capacity * sizeof *table->slots);
    for (size_t at = 0; at < old.capacity; at++)
        if (old.slots[at].stamp > old.generation) *probe(table, old.slots[at].key) = old.slots[at];
    free(old.slots);
}

void **table_place(table *table, uint64_t key) {
    if (table->count * 2 >= table->capacity) grow(table);
    table_slot *slot = probe(table, key);
    if (slot->stamp <= table->generation) {
        *slot = (table_slot){.key = key, .stamp = table->generation + 1};
        table->count++;
    }
    return &slot->value;
}

void table_free(table *table) {
    free(table->slots);
    *table = (struct table){0};
}
