/* A Lua state's allocator. Its own bookkeeping lies in the mapping too, so a copy of the used part is
 * complete.
 */
#include "heap.h"

#include "buffer.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Sizes rise in equal steps up to SMALL_SIZE, and from there in four steps to each doubling. */
enum { STEP = 16, SMALL_BITS = 9, SMALL_SIZE = 1 << SMALL_BITS, SMALL_CLASSES = SMALL_SIZE / STEP };
enum { CLASSES = SMALL_CLASSES + 4 * (32 - SMALL_BITS) };
enum { LARGE_SIZE = 2 << 20, KEPT_SIZE = 8 << 20, PAGE_MULTIPLE = 1 << 16 };

/* It comes before each block. */
typedef union prefix {
    uint64_t birth;
    union prefix *next_free;
} prefix;

struct heap_head {
    size_t used;
    uint64_t births;
    prefix *free[CLASSES];
};

static unsigned class_of(size_t size) {
    size_t last = size + sizeof(prefix) - 1;
    if (last < SMALL_SIZE) return (unsigned)(last / STEP);
    unsigned top_bit = (unsigned)(63 - __builtin_clzll(last));
    return SMALL_CLASSES + 4 * (top_bit - SMALL_BITS) + (unsigned)(last >> (top_bit - 2) & 3);
}

static size_t size_of_class(unsigned size_class) {
    if (size_class < SMALL_CLASSES) return (size_t)(size_class + 1) * STEP;
    unsigned large = size_class - SMALL_CLASSES;
    return (size_t)(4 + large % 4 + 1) << (SMALL_BITS - 2 + large / 4);
}

static size_t whole_pages(size_t size) {
    return (size + PAGE_MULTIPLE - 1) / PAGE_MULTIPLE * PAGE_MULTIPLE;
}

void heap_open(heap *heap, size_t limit) {
    void *mapping =
        mmap(NULL, limit, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *heap = (struct heap){.head = must_have(mapping == MAP_FAILED ? NULL : mapping), .limit = limit};
    heap->head->used = sizeof *heap->head;
}

void heap_close(heap *heap) {
    munmap(heap->head, heap->limit);
    free(heap->saved);
}

/* The kernel then keeps track of the pages that a run writes, so a reset does not pay for all the others. */
static void save_as_file(heap *heap) {
    int file = memfd_create("anyorder-lua", MFD_CLOEXEC);
    bool is_written = file >= 0 && write(file, heap->head, heap->saved_size) == (ssize_t)heap->saved_size;
    void *view = is_written ? mmap(heap->head, heap->saved_size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_FIXED, file, 0)
                            : MAP_FAILED;
    must_have(view == MAP_FAILED ? NULL : view);
    close(file);
}

void heap_save(heap *heap) {
    heap->saved_size = heap->head->used;
    if (heap->saved_size < LARGE_SIZE) {
        heap->saved = memcpy(must_have(malloc(heap->saved_size)), heap->head, heap->saved_size);
        return;
    }
    heap->saved_size = whole_pages(heap->saved_size);
    save_as_file(heap);
}

void heap_restore(heap *heap) {
    size_t kept = whole_pages(heap->saved_size + KEPT_SIZE);
    if (heap->head->used > kept) madvise((char *)heap->head + kept, heap->head->used - kept, MADV_DONTNEED);
    if (heap->saved)
        memcpy(heap->head, heap->saved, heap->saved_size);
    else
        madvise(heap->head, heap->saved_size, MADV_DONTNEED);
    heap->refused_size = 0;
}

static void *take(heap *heap, size_t size) {
    struct heap_head *head = heap->head;
    if (size > heap->limit) return NULL;
    unsigned size_class = class_of(size);
    prefix *taken = head->free[size_class];
    if (taken) {
        head->free[size_class] = taken->next_free;
    } else {
        if (size_of_class(size_class) > heap->limit - head->used) return NULL;
        taken = (prefix *)((char *)head + head->used);
        head->used += size_of_class(size_class);
    }
    taken->birth = ++head->births;
    return taken + 1;
}

static void give_back(heap *heap, void *block, size_t size) {
    prefix *freed = (prefix *)block - 1, **list = &heap->head->free[class_of(size)];
    freed->next_free = *list;
    *list = freed;
}

void *heap_resize(void *self, void *block, size_t old_size, size_t size) {
    heap *heap = self;
    if (!size) {
        if (block) give_back(heap, block, old_size);
        return NULL;
    }
    if (block && size <= heap->limit && class_of(size) == class_of(old_size)) return block;
    void *moved = take(heap, size);
    if (!moved && block && size < old_size) return block; /* Lua 5.3 takes it that shrinking cannot fail */
    /* After a refusal, Lua collects its garbage and asks again. */
    if (!moved || heap->refused_size == size) heap->refused_size = moved ? 0 : size;
    if (!moved || !block) return moved;
    memcpy(moved, block, old_size < size ? old_size : size);
    give_back(heap, block, old_size);
    return moved;
}

uint64_t heap_birth(const heap *heap, const void *block) {
    return (uintptr_t)block - (uintptr_t)heap->head < heap->limit ? ((const prefix *)block - 1)->birth : 0;
}
