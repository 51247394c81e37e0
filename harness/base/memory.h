/* Allocation that cannot fail, growable vectors, and arenas that are emptied all at once. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Running out of memory is fatal(). */
void *memory_zeroed(size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void *memory_checked(void *allocated) __attribute__((returns_nonnull));

/* A zeroed vector is empty. The macros evaluate `vector` more than once. */
#define VECTOR(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }
void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));
#define vector_reserve(vector, needed) \
    ((needed) > (vector).capacity \
         ? (void)((vector).items = vector_grow((vector).items, &(vector).capacity, needed, \
                                               sizeof(__typeof__(*(vector).items)))) \
         : (void)0)
#define vector_push(vector, ...) \
    (vector_reserve(vector, (vector).count + 1), (void)((vector).items[(vector).count] = __VA_ARGS__), \
     (void)(vector).count++)
#define vector_free(vector) \
    (free((vector).items), (vector).items = NULL, (void)((vector).count = (vector).capacity = 0))
#define vector_copy(to, from) \
    do { \
        (to).count = 0; \
        for (size_t copied = 0; copied < (from).count; copied++) vector_push(to, (from).items[copied]); \
    } while (0)
#define vector_remove(vector, index) \
    do { \
        for (size_t moved = (index) + 1; moved < (vector).count; moved++) \
            (vector).items[moved - 1] = (vector).items[moved]; \
        (vector).count--; \
    } while (0)
/* Visits by pointer. The vector must not grow meanwhile. */
#define FOR_EACH(item, vector) \
    for (__typeof__ (&*(vector).items)(item) = (vector).items; \
         (item) && (item) < (vector).items + (vector).count; (item)++)

/* A zeroed arena is empty. Blocks are aligned for any type and are not zeroed. */
typedef struct arena {
    struct arena_chunk *first, *current;
    char *next;
    size_t left, held;
} arena;

void *arena_extend(arena *arena, size_t size) __attribute__((returns_nonnull));

static inline void *arena_take(arena *arena, size_t size) {
    size = (size + 15) & ~(size_t)15;
    if (size >= arena->left) return arena_extend(arena, size);
    void *block = arena->next;
    arena->next += size;
    arena->left -= size;
    return block;
}

void *arena_zeroed(arena *arena, size_t size) __attribute__((returns_nonnull));
/* The copy is followed by a NUL byte. */
void *arena_copy(arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_text(arena *arena, const char *text); /* NULL stays NULL */
void arena_empty(arena *arena);                   /* keeps the memory for reuse */
void arena_free(arena *arena);

#endif
