/* An image is a list of parts, each of which is a stretch of zeros or is followed by its bytes. */
#include "kit/image.h"

#include <sys/mman.h>
#include <unistd.h>

enum { LARGE = 1 << 20, PAGES_ASKED_AT_ONCE = 4096, SHADOW_SCALE = 8, GROWTH = 256 << 10 };

void __asan_get_shadow_mapping(size_t *scale, size_t *offset) __attribute__((weak));

typedef struct part {
    char *start;
    size_t size;
    bool is_zero;
} part;

void raw_copy(void *to, const void *from, size_t size) {
#ifdef __x86_64__
    if (__asan_get_shadow_mapping) __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size)::"memory");
#endif
    if (size) memcpy(to, from, size);
}

void raw_fill(void *to, int byte, size_t size) {
#ifdef __x86_64__
    if (__asan_get_shadow_mapping)
        __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
#endif
    if (size) memset(to, byte, size);
}

char *shadow_of(const void *address) {
    static size_t scale, offset;
    if (!__asan_get_shadow_mapping) return NULL;
    if (!scale) __asan_get_shadow_mapping(&scale, &offset);
    return (char *)(((uintptr_t)address >> scale) + offset); /* NOLINT(performance-no-int-to-ptr) */
}

typedef void visit_stretch(void *argument, char *start, size_t size, bool is_used);

/* Asking the kernel pays only for a large range. */
static void each_stretch(char *start, size_t size, visit_stretch *visit, void *argument) {
    size_t page = (size_t)getpagesize();
    size_t head = size < LARGE ? size : round_up((uintptr_t)start, page) - (uintptr_t)start;
    visit(argument, start, head, true);
    for (start += head, size -= head; size >= page;) {
        unsigned char resident[PAGES_ASKED_AT_ONCE];
        size_t count = size / page < sizeof resident ? size / page : sizeof resident;
        if (mincore(start, count * page, resident)) break;
        for (size_t first = 0, end = 1; first < count; first = end++) {
            while (end < count && !((resident[end] ^ resident[first]) & 1)) end++;
            visit(argument, start + first * page, (end - first) * page, resident[first] & 1);
        }
        start += count * page, size -= count * page;
    }
    visit(argument, start, size, true);
}

/* A page that is not resident may have been swapped out. */
static void clear_stretch(void *unused, char *start, size_t size, bool is_used) {
    (void)unused;
    if (is_used)
        raw_fill(start, 0, size);
    else
        madvise(start, size, MADV_DONTNEED);
}

void raw_clear(char *start, size_t size) {
    each_stretch(start, size, clear_stretch, NULL);
}

bool region_open(region *region, char *at, size_t limit) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED_NOREPLACE : 0);
    *region = (struct region){.start = mmap(at, limit, PROT_NONE, flags, -1, 0), .limit = limit};
    if (region->start == MAP_FAILED) return false;
    madvise(region->start, limit, MADV_NOHUGEPAGE);
    return true;
}

bool region_use(region *region, size_t size) {
    if (size > region->limit) return false;
    if (size > region->usable) {
        size_t usable = round_up(size, GROWTH);
        if (mprotect(region->start + region->usable, usable - region->usable, PROT_READ | PROT_WRITE))
            return false;
        region->usable = usable;
    }
    if (size > region->used) region->used = size;
    return true;
}

void region_cut(region *region, size_t size) {
    if (size < region->used) {
        raw_clear(region->start + size, region->used - size);
        char *shadow = shadow_of(region->start + size);
        if (shadow) raw_clear(shadow, (region->used - size) / SHADOW_SCALE);
    }
    region->used = size;
}

void region_close(region *region) {
    munmap(region->start, region->limit);
}

static bool is_zero(const char *start, size_t size) {
    uint64_t word, seen = 0;
    size_t at = 0;
    for (; at + sizeof word <= size && !seen; at += sizeof word)
        seen = *(uint64_t *)memcpy(&word, start + at, sizeof word);
    for (; at < size && !seen; at++) seen = (unsigned char)start[at];
    return !seen;
}

static void add_part(image *image, char *start, size_t size, bool zero) {
    if (!size) return;
    ao_text_add_bytes(&image->parts, &(part){start, size, zero}, sizeof(part));
    if (zero) return;
    ao_text_reserve(&image->parts, size);
    raw_copy(image->parts.bytes + image->parts.size, start, size);
    image->parts.size += size;
}

typedef struct adding {
    image *image;
    char *start; /* of the part that is not yet added */
    bool is_zero;
} adding;

static void add_stretch(void *argument, char *start, size_t size, bool is_used) {
    adding *self = argument;
    for (size_t step; size; start += step, size -= step) {
        step = is_used && size > PAGE_BYTES ? PAGE_BYTES : size;
        bool zero = !is_used || is_zero(start, step);
        if (zero == self->is_zero) continue;
        add_part(self->image, self->start, (size_t)(start - self->start), self->is_zero);
        self->start = start, self->is_zero = zero;
    }
}

void image_add(image *image, char *start, size_t size) {
    adding self = {image, start, true};
    each_stretch(start, size, add_stretch, &self);
    add_part(image, self.start, (size_t)(start + size - self.start), self.is_zero);
}

void image_add_with_shadow(image *image, char *start, size_t size) {
    image_add(image, start, size);
    if (shadow_of(start)) image_add(image, shadow_of(start), size / SHADOW_SCALE);
}

void image_restore(const image *image) {
    for (size_t at = 0; at < image->parts.size;) {
        part each;
        memcpy(&each, image->parts.bytes + at, sizeof each);
        at += sizeof each;
        if (each.is_zero) {
            raw_clear(each.start, each.size);
            continue;
        }
        raw_copy(each.start, image->parts.bytes + at, each.size);
        at += each.size;
    }
}
