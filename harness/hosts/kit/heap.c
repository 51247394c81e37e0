/* Blocks come in classes of size, each with a list of free ones. A block's header is the redzone before it.
 */
#include "kit/heap.h"

enum { STEP = 16, SMALL = 1024, CLASSES = SMALL / STEP + 1 + 4 * 22, RESTING_LIMIT = 256 << 10 };
enum { IN_USE = 0xa110, FREED = 0xf4ee, INNER = 0xa119 };
enum { SHADOW_OF_GAP = 0xfa, SHADOW_OF_FREED = 0xfd };

typedef struct header {
    uint32_t size;
    uint16_t class, state;
    struct header *next; /* in its list; for an aligned block, the one that it lies in */
} header;

typedef struct heap_head {
    _Alignas(STEP) header *free[CLASSES];
    header *oldest_resting, *newest_resting;
    size_t resting_size;
} heap_head;

/* Four classes for each doubling, above the small ones. */
static unsigned class_of(size_t size) {
    if (size <= SMALL) return size ? (unsigned)((size + STEP - 1) / STEP) : 1;
    unsigned bits = 63 - (unsigned)__builtin_clzll(size - 1);
    return SMALL / STEP + 1 + (bits - 10) * 4 + (unsigned)((size - 1) >> (bits - 2) & 3);
}

static size_t room_of(unsigned class) {
    if (class <= SMALL / STEP) return (size_t) class * STEP;
    class -= SMALL / STEP + 1;
    return (size_t)(5 + class % 4) << (8 + class / 4);
}

static header *header_of(const void *block) {
    return (header *)block - 1;
}

/* Only the block's bytes may be used, up to the end of the next header. */
static void mark_usable(const heap *heap, header *block, size_t room) {
    char *shadow = heap->is_checked ? shadow_of(block) : NULL;
    if (!shadow) return;
    size_t whole = block->size / 8;
    shadow[0] = shadow[1] = (char)SHADOW_OF_GAP;
    raw_clear(shadow + 2, whole);
    raw_fill(shadow + 2 + whole, SHADOW_OF_GAP, room / 8 - whole + 2);
    if (block->size % 8) shadow[2 + whole] = (char)(block->size % 8);
}

/* The region always has room for one header more. */
static header *take_from_top(heap *heap, size_t room) {
    size_t at = heap->region.used ? heap->region.used - sizeof(header) : sizeof(heap_head);
    return region_use(&heap->region, at + room + 2 * sizeof(header)) ? (header *)(heap->region.start + at)
                                                                     : NULL;
}

void *heap_take(heap *heap, size_t size) {
    if (size >= heap->region.limit) return NULL;
    unsigned class = class_of(size);
    heap_head *head = (heap_head *)heap->region.start;
    header *block = heap->region.used ? head->free[class] : NULL;
    if (block) {
        head->free[class] = block->next;
        raw_clear((char *)(block + 1), size);
    } else if (!(block = take_from_top(heap, room_of(class)))) {
        return NULL;
    }
    *block = (header){(uint32_t)size, (uint16_t) class, IN_USE, NULL};
    mark_usable(heap, block, room_of(class));
    return block + 1;
}

void *heap_take_aligned(heap *heap, size_t size, size_t alignment) {
    if (alignment <= STEP) return heap_take(heap, size);
    char *outer = (size | alignment) < heap->region.limit ? heap_take(heap, size + alignment) : NULL;
    if (!outer) return NULL;
    header *inner = header_of(outer + (round_up((uintptr_t)outer + 1, alignment) - (uintptr_t)outer));
    *inner = (header){(uint32_t)size, 0, INNER, header_of(outer)};
    mark_usable(heap, inner, room_of(header_of(outer)->class) - (size_t)((char *)(inner + 1) - outer));
    return inner + 1;
}

bool heap_resize_in_place(heap *heap, void *block, size_t size) {
    header *own = header_of(block);
    if (own->state == INNER || size >= heap->region.limit || class_of(size) != own->class) return false;
    if (size > own->size) raw_fill((char *)block + own->size, 0, size - own->size);
    own->size = (uint32_t)size;
    mark_usable(heap, own, room_of(own->class));
    return true;
}

static void make_free(heap_head *head, header *block) {
    block->next = head->free[block->class];
    head->free[block->class] = block;
}

static void let_rest(heap_head *head, header *block) {
    *(head->oldest_resting ? &head->newest_resting->next : &head->oldest_resting) = block;
    head->newest_resting = block;
    head->resting_size += room_of(block->class);
    while (head->oldest_resting && head->resting_size > RESTING_LIMIT) {
        header *oldest = head->oldest_resting;
        head->oldest_resting = oldest->next;
        head->resting_size -= room_of(oldest->class);
        make_free(head, oldest);
    }
}

void heap_give_back(heap *heap, void *block) {
    if (!block) return;
    header *own = header_of(block);
    own->state = FREED;
    if (own->next) own = own->next;
    own->state = FREED;
    if (!heap->is_checked) {
        make_free((heap_head *)heap->region.start, own);
        return;
    }
    char *shadow = shadow_of(own + 1);
    if (shadow) raw_fill(shadow, SHADOW_OF_FREED, (own->size + 7) / 8);
    let_rest((heap_head *)heap->region.start, own);
}

size_t heap_block_size(const void *block) {
    return header_of(block)->size;
}

block_state heap_block_state(const heap *heap, const void *block) {
    size_t offset = (uintptr_t)block - (uintptr_t)heap->region.start;
    if (offset <= sizeof(heap_head) || offset >= heap->region.used || offset % STEP) return BLOCK_UNKNOWN;
    uint16_t state = header_of(block)->state;
    return state == IN_USE || state == INNER ? BLOCK_IN_USE : state == FREED ? BLOCK_FREED : BLOCK_UNKNOWN;
}
