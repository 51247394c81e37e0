/* The memory of one Lua state: a single mapping, so that copying it back resets the whole state. */
#ifndef LUA_HEAP_H
#define LUA_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct heap {
    struct heap_head *head; /* the start of the mapping */
    size_t limit;
    void *saved; /* NULL for a large heap, whose mapping is a private view of what was saved */
    size_t saved_size;
    size_t refused_size; /* of a request that failed, and has not succeeded since */
} heap;

void heap_open(heap *heap, size_t limit);
void heap_close(heap *heap);
void heap_save(heap *heap); /* once */
void heap_restore(heap *heap);

/* A lua_Alloc. */
void *heap_resize(void *heap, void *block, size_t old_size, size_t size);

/* A number that is higher for blocks that were allocated later; 0 for an address outside the heap. */
uint64_t heap_birth(const heap *heap, const void *block);

#endif
