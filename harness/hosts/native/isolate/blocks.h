/* The set of blocks that a node has allocated. They have no header, since other code may free them. */
#ifndef ISOLATE_BLOCKS_H
#define ISOLATE_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed set is empty. */
typedef struct blocks {
    void **slots;
    size_t capacity, count;
} blocks;

void blocks_add(blocks *blocks, void *block);
/* Returns whether it was there. */
bool blocks_remove(blocks *blocks, const void *block);
/* Frees every block. */
void blocks_release(blocks *blocks);

/* The C library's own, whatever the linker wraps. */
void __real_free(void *block);
void *__real_realloc(void *block, size_t size);

#endif
