/* An interpreter's allocator. Its bookkeeping lies in the mapping too, so a copy of the used part is whole.
 */
#include "kit/arena.h"

#include "kit/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Sizes rise in equal steps up to SMALL_SIZE, and from there in four steps to each doubling. */
enum { STEP = 8, SMALL_BITS = 9, SMALL_SIZE = 1 << SMALL_BITS, SMALL_CLASSES = SMALL_SIZE / STEP };
enum { CLASSES = SMALL_CLASSES + 4 * (32 - SMALL_BITS) };
enum { LARGE_SIZE = 2 << 20, KEPT_SIZE = 8 << 20, PAGE_MULTIPLE = 1 << 16, CACHE_LINE = 64 };

/* It comes before each block. */
typedef union prefix {
    uint64_t serial;
    union prefix *next_free;
} prefix;

struct arena_head {
    size_t used;
    uint64_t serials;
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

/* Only what is writable counts against the process's limit, so small arenas cost it little. */
static void set_usable_size(arena *arena, size_t size) {
    char *start = (char *)arena->head;
    size_t before = arena->usable_size;
    arena->usable_size = size = size < arena->limit ? size : arena->limit;
    if (size < before) {
        madvise(start + size, before - size, MADV_DONTNEED);
        mprotect(start + size, before - size, PROT_NONE);
    } else if (mprotect(start + before, size - before, PROT_READ | PROT_WRITE)) {
        fputs("error: out of memory: the nodes together hold more than one process may\n", stderr);
        exit(2);
    }
}

void arena_open(arena *arena, size_t limit) {
    void *mapping = mmap(NULL, limit, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) {
        fprintf(stderr,
                "error: cannot reserve %zu MiB of addresses for one more node; lower the model's limit on a "
                "node's memory, or raise `ulimit -v`\n",
                limit >> 20);
        exit(2);
    }
    *arena = (struct arena){.head = mapping, .limit = limit};
    set_usable_size(arena, PAGE_MULTIPLE);
    arena->head->used = sizeof *arena->head;
}

void arena_close(arena *arena) {
    munmap(arena->head, arena->limit);
    free(arena->saved);
}

/* The kernel then keeps track of the pages that a run writes, so a reset does not pay for all the others. */
static void save_as_file(arena *arena) {
    int file = memfd_create("anyorder-arena", MFD_CLOEXEC);
    bool is_written = file >= 0 && write(file, arena->head, arena->saved_size) == (ssize_t)arena->saved_size;
    void *view = is_written ? mmap(arena->head, arena->saved_size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_FIXED, file, 0)
                            : MAP_FAILED;
    must_have(view == MAP_FAILED ? NULL : view);
    close(file);
}

void arena_save(arena *arena) {
    arena->saved_size = arena->head->used;
    if (arena->saved_size < LARGE_SIZE) {
        /* Some processors copy several times slower between addresses that are not aligned alike. */
        void *copy = aligned_alloc(CACHE_LINE, (arena->saved_size / CACHE_LINE + 1) * CACHE_LINE);
        arena->saved = memcpy(must_have(copy), arena->head, arena->saved_size);
        return;
    }
    /* Blocks from the gaps would each cost a run another page. */
    memset(arena->head->free, 0, sizeof arena->head->free);
    arena->head->used = arena->saved_size = whole_pages(arena->saved_size);
    save_as_file(arena);
}

void arena_restore(arena *arena) {
    size_t kept = whole_pages(arena->saved_size + KEPT_SIZE);
    if (arena->usable_size > kept) set_usable_size(arena, kept);
    if (arena->saved)
        memcpy(arena->head, arena->saved, arena->saved_size);
    else
        madvise(arena->head, arena->saved_size, MADV_DONTNEED);
    arena->refused_size = 0;
}

static void *take(arena *arena, size_t size) {
    struct arena_head *head = arena->head;
    if (size > arena->limit) return NULL;
    unsigned size_class = class_of(size);
    prefix *taken = head->free[size_class];
    if (taken) {
        head->free[size_class] = taken->next_free;
    } else {
        if (size_of_class(size_class) > arena->limit - head->used) return NULL;
        taken = (prefix *)((char *)head + head->used);
        head->used += size_of_class(size_class);
        if (head->used > arena->usable_size) set_usable_size(arena, whole_pages(head->used + head->used / 8));
    }
    taken->serial = ++head->serials;
    return taken + 1;
}

static void give_back(arena *arena, void *block, size_t size) {
    prefix *freed = (prefix *)block - 1, **list = &arena->head->free[class_of(size)];
    freed->next_free = *list;
    *list = freed;
}

void *arena_resize(void *self, void *block, size_t old_size, size_t size) {
    arena *arena = self;
    if (!size) {
        if (block) give_back(arena, block, old_size);
        return NULL;
    }
    if (block && size <= arena->limit && class_of(size) == class_of(old_size)) return block;
    void *moved = take(arena, size);
    if (!moved && block && size < old_size) return block;
    /* After a refusal, an interpreter collects its garbage and asks again. */
    if (!moved || arena->refused_size == size) arena->refused_size = moved ? 0 : size;
    if (!moved || !block) return moved;
    memcpy(moved, block, old_size < size ? old_size : size);
    give_back(arena, block, old_size);
    return moved;
}

uint64_t arena_serial(const arena *arena, const void *block) {
    return (uintptr_t)block - (uintptr_t)arena->head < arena->limit ? ((const prefix *)block - 1)->serial : 0;
}
