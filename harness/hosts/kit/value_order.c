/* The one order of keys, and the hash of a text. */
#include "kit/value.h"

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

enum { FEW = 12 };

static inline int compare(const void *first, const void *second) {
    const value *a = first, *b = second;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->kind == VALUE_FLOAT) return (a->number > b->number) - (a->number < b->number);
    if (a->kind != VALUE_STRING) return (a->integer > b->integer) - (a->integer < b->integer);
    if (*a->text != *b->text) return (unsigned char)*a->text - (unsigned char)*b->text;
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

bool value_sort(value *keys, int count) {
    int at = 1;
    while (at < count && compare(&keys[at - 1], &keys[at]) < 0) at++;
    if (at >= count) return false;
    if (count > FEW) qsort(keys, (size_t)count, sizeof *keys, compare);
    for (; count <= FEW && at < count; at++) {
        value moving = keys[at];
        int to = at;
        for (; to && compare(&keys[to - 1], &moving) > 0; to--) keys[to] = keys[to - 1];
        keys[to] = moving;
    }
    return true;
}

int value_compare(const value *a, const value *b) {
    return compare(a, b);
}

uint64_t value_hash(const char *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}
