/* Growing arrays. A zeroed one is empty. The macros evaluate `vector` more than once. */
#ifndef PARTS_VECTOR_H
#define PARTS_VECTOR_H

#include <anyorder/host.h>

#define VECTOR(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

static inline void *vector_with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = 2 * count + 4;
    return ao_allocate(items, *capacity * item_size);
}

#define vector_add(vector, ...) \
    ((vector).items = vector_with_room((vector).items, (vector).count, &(vector).capacity, \
                                       sizeof(__typeof__(*(vector).items))), \
     (void)((vector).items[(vector).count] = __VA_ARGS__), (void)(vector).count++)

/* `item` points to each in turn. */
#define FOR_EACH(item, vector) \
    for (__typeof__(*(vector).items) *(item) = (vector).items; \
         (item) && (item) < (vector).items + (vector).count; (item)++)

#endif
