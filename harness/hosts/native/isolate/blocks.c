/* A hash set of pointers, with linear probing. */
#include "blocks.h"

#include <anyorder/host.h>

#include <string.h>

static size_t home(const blocks *blocks, const void *block) {
    return (size_t)((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (blocks->capacity - 1);
}

static size_t find(const blocks *blocks, const void *block) {
    size_t at = home(blocks, block);
    while (blocks->slots[at] && blocks->slots[at] != block) at = (at + 1) & (blocks->capacity - 1);
    return at;
}

static void grow(blocks *blocks) {
    struct blocks old = *blocks;
    size_t capacity = old.capacity ? 2 * old.capacity : 16;
    void **slots = memset(ao_allocate(NULL, capacity * sizeof(void *)), 0, capacity * sizeof(void *));
    *blocks = (struct blocks){slots, capacity, old.count};
    for (size_t at = 0; at < old.capacity; at++)
        if (old.slots[at]) slots[find(blocks, old.slots[at])] = old.slots[at];
    __real_free(old.slots);
}

void blocks_add(blocks *blocks, void *block) {
    if (2 * blocks->count >= blocks->capacity) grow(blocks);
    size_t at = find(blocks, block);
    blocks->count += !blocks->slots[at];
    blocks->slots[at] = block;
}

bool blocks_remove(blocks *blocks, const void *block) {
    if (!blocks->count) return false;
    size_t hole = find(blocks, block), mask = blocks->capacity - 1;
    if (!blocks->slots[hole]) return false;
    for (size_t at = (hole + 1) & mask; blocks->slots[at]; at = (at + 1) & mask) {
        if (((at - home(blocks, blocks->slots[at])) & mask) < ((at - hole) & mask)) continue;
        blocks->slots[hole] = blocks->slots[at];
        hole = at;
    }
    blocks->slots[hole] = NULL;
    blocks->count--;
    return true;
}

void blocks_release(blocks *blocks) {
    for (void **slot = blocks->slots; blocks->count; slot++) {
        blocks->count -= *slot != NULL;
        __real_free(*slot);
        *slot = NULL;
    }
}
