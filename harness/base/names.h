/* Names as small numbers. The numbers differ between processes, so only a name's text or hash may decide
 * anything in a run. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/hash.h"

#include <stdbool.h>

enum { MAX_NAME_SIZE = 200, MAX_NAMES = 1000000, NAME_CACHE_BITS = 10 };

typedef uint32_t name_id; /* 0 is no name, whose text is "" */

typedef struct name_cached {
    const char *address;
    name_id name;
} name_cached;
extern name_cached name_cache[1 << NAME_CACHE_BITS];

static inline name_cached *name_cache_slot(const char *text) {
    return &name_cache[(uintptr_t)text * GOLDEN_RATIO >> (64 - NAME_CACHE_BITS)];
}

name_id name_look_up(const char *text);

/* NULL and "" give 0. Text that cannot change is known by its address after the first time. */
static inline name_id name_of(const char *text) {
    const name_cached *slot = name_cache_slot(text);
    return slot->address == text ? slot->name : name_look_up(text);
}

const char *name_text(name_id name) __attribute__((returns_nonnull));
uint64_t name_hash(name_id name);
/* Whether it is 1 to MAX_NAME_SIZE bytes of UTF-8, with no control character. */
bool name_is_valid(name_id name);
/* Whether `text`, which spells `name`, is a literal or the name's own text, and so will always spell it. */
bool name_address_is_fixed(const char *text, name_id name);

#endif
