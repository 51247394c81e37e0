/* The memory of one interpreter: a single mapping, so that copying it back resets the interpreter. */
#ifndef KIT_ARENA_H
#define KIT_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct arena {
    struct arena_head *head; /* the start of the mapping */
    size_t limit;
    size_t usable_size; /* the rest of the mapping is only reserved */
    void *saved;        /* NULL for a large arena, whose mapping is a private view of what was saved */
    size_t saved_size;
    size_t refused_size; /* of a request that failed, and has not succeeded since */
} arena;

void arena_open(arena *arena, size_t limit);
void arena_close(arena *arena);
void arena_save(arena *arena); /* once */
void arena_restore(arena *arena);

/* Like realloc(), for a caller that knows each block's size. A size of 0 frees, and shrinking never fails. */
void *arena_resize(void *arena, void *block, size_t old_size, size_t size);

/* A number that is higher for blocks that were allocated later; 0 for an address outside the arena. */
uint64_t arena_serial(const arena *arena, const void *block);

#endif
