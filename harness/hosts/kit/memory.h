/* Memory outside any node: allocation that cannot fail, and lists of pointers that are kept in a text. */
#ifndef KIT_MEMORY_H
#define KIT_MEMORY_H

#include <anyorder/text.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline void *must_have(void *allocated) {
    if (allocated) return allocated;
    fputs("error: out of memory\n", stderr);
    exit(2);
}

static inline void pointers_add(ao_text *list, const void *pointer) {
    ao_text_add_bytes(list, &pointer, sizeof pointer);
}

static inline size_t pointers_count(const ao_text *list) {
    return list->size / sizeof(void *);
}

static inline bool pointers_have(const ao_text *list, const void *pointer) {
    for (size_t at = 0; at < list->size; at += sizeof pointer)
        if (!memcmp(list->bytes + at, &pointer, sizeof pointer)) return true;
    return false;
}

#endif
