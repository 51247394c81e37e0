/* An allocator whose whole state lies in its region, so that an image of that restores it. The same calls
 * give the same offsets in every build, and new memory is zero. */
#ifndef KIT_HEAP_H
#define KIT_HEAP_H

#include "kit/image.h"

typedef struct heap {
    region region;
    bool is_checked; /* freed blocks rest for a while, and AddressSanitizer is told of them and of the gaps */
} heap;

/* The first two are NULL if there is no room. `alignment` is a power of two. */
void *heap_take(heap *heap, size_t size);
void *heap_take_aligned(heap *heap, size_t size, size_t alignment);
/* Whether the block could be given that size where it is. */
bool heap_resize_in_place(heap *heap, void *block, size_t size);
void heap_give_back(heap *heap, void *block);
size_t heap_block_size(const void *block);

typedef enum block_state { BLOCK_IN_USE, BLOCK_FREED, BLOCK_UNKNOWN } block_state;
block_state heap_block_state(const heap *heap, const void *block);

#endif
