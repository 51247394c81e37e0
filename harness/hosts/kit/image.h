/* Ranges of address space that grow, and copies of memory that can be put back. None of this is checked by
 * AddressSanitizer, so it also serves for redzones and for the sanitizer's own shadow memory. */
#ifndef KIT_IMAGE_H
#define KIT_IMAGE_H

#include "kit/memory.h"

enum { PAGE_BYTES = 4096 };

static inline size_t round_up(size_t size, size_t step) {
    return (size + step - 1) & ~(step - 1);
}

void raw_copy(void *to, const void *from, size_t size);
void raw_fill(void *to, int byte, size_t size);
/* Zeroes a range without touching those pages of it that were never used. */
void raw_clear(char *start, size_t size);
/* Where AddressSanitizer keeps a byte for each 8 from there on; NULL in a build without it. */
char *shadow_of(const void *address);

typedef struct region {
    char *start;
    size_t limit;
    size_t usable; /* the rest is only reserved */
    size_t used;   /* the rest is zero */
} region;

/* At that address, if it is not NULL. Both are false if there is no room. */
bool region_open(region *region, char *at, size_t limit);
bool region_use(region *region, size_t size);
/* Zeroes all but the first `size` bytes. */
void region_cut(region *region, size_t size);
void region_close(region *region);

/* A zeroed image is empty. */
typedef struct image {
    ao_text parts;
} image;

void image_add(image *image, char *start, size_t size);
/* The same, with the range's shadow if there is one. */
void image_add_with_shadow(image *image, char *start, size_t size);
void image_restore(const image *image);

static inline void image_free(image *image) {
    ao_text_free(&image->parts);
}

#endif
