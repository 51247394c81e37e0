/* Allocation that cannot fail, growable vectors, and arenas that are emptied all at once. */
#include "base/memory.h"

#include "base/problem.h"

#include <stdalign.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 1024 };

struct arena_chunk {
    struct arena_chunk *next;
    size_t size;
    alignas(16) char bytes[];
};

void *memory_checked(void *allocated) {
    if (!allocated) fatal("out of memory");
    return allocated;
}

void *memory_zeroed(size_t size) {
    return memory_checked(calloc(1, MAX(size, 1)));
}

void *memory_resize(void *block, size_t size) {
    return memory_checked(realloc(block, MAX(size, 1)));
}

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    *capacity = MAX(needed, *capacity * 2 + 8);
    return memory_resize(items, *capacity * item_size);
}

void *arena_extend(arena *arena, size_t size) {
    struct arena_chunk **slot = arena->current ? &arena->current->next : &arena->first;
    while (*slot && (*slot)->size < size) slot = &(*slot)->next;
    if (!*slot) {
        size_t chunk_size = MAX(size, arena->held / 2 + FIRST_CHUNK_SIZE);
        *slot = memory_resize(NULL, sizeof **slot + chunk_size);
        (*slot)->next = NULL;
        (*slot)->size = chunk_size;
        arena->held += chunk_size;
    }
    arena->current = *slot;
    arena->next = arena->current->bytes + size;
    arena->left = arena->current->size - size;
    return arena->current->bytes;
}

void *arena_zeroed(arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(arena *arena, const void *bytes, size_t size) {
    char *copy = arena_take(arena, size + 1);
    if (size) memcpy(copy, bytes, size);
    copy[size] = 0;
    return copy;
}

char *arena_text(arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

void arena_empty(arena *arena) {
    arena->current = NULL;
    arena->left = 0;
}

void arena_free(arena *arena) {
    while (arena->first) {
        struct arena_chunk *chunk = arena->first;
        arena->first = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){0};
}
