/* libraft's allocator, on ao_resize(). */
#include "heap.h"

#include <anyorder.h>
#include <raft.h>

static void *resize(void *data, void *block, size_t size) {
    (void)data;
    return ao_resize(ao_self(), block, size);
}

/* libraft takes NULL to mean that memory ran out, even if it asked for nothing. */
static void *allocate(void *data, size_t size) {
    return resize(data, NULL, size ? size : 1);
}

static void *allocate_array(void *data, size_t count, size_t size) {
    return allocate(data, count * size);
}

static void release(void *data, void *block) {
    if (block) resize(data, block, 0);
}

/* Only the library's own disk backend wants aligned blocks. */
void heap_install(void) {
    static struct raft_heap heap = {
        .malloc = allocate, .free = release, .calloc = allocate_array, .realloc = resize};
    raft_heap_set(&heap);
}
