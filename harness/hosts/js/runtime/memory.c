/* QuickJS's allocator. Each block starts with its size, which QuickJS does not keep. */
#include "js/runtime/memory.h"

/* The first refusal opens this much more, so that the error can be made and its call stack read. */
enum { RESERVE = 2 << 20 };

static size_t usable_size(const void *block) {
    return block ? ((const size_t *)block)[-1] : 0;
}

static void set_out_of_memory(js_state *js, bool is_out) {
    if (js->is_out_of_memory != is_out)
        js->arena.limit = is_out ? js->arena.limit + RESERVE : js->arena.limit - RESERVE;
    js->is_out_of_memory = is_out;
}

static void *resize(JSMallocState *counts, void *block, size_t size) {
    js_state *js = counts->opaque;
    size_t before = usable_size(block), *moved = NULL;
    if (size <= js->arena.limit)
        moved = arena_resize(&js->arena, block ? (size_t *)block - 1 : NULL, before + sizeof size,
                             size ? size + sizeof size : 0);
    if (size && !moved) return set_out_of_memory(js, true), NULL;
    counts->malloc_size += size - before;
    if (!moved) return NULL;
    *moved = size;
    return moved + 1;
}

static void *take(JSMallocState *counts, size_t size) {
    return resize(counts, NULL, size ? size : 1);
}

static void give_back(JSMallocState *counts, void *block) {
    resize(counts, block, 0);
}

JSRuntime *js_new_runtime(js_state *js) {
    static const JSMallocFunctions functions = {take, give_back, resize, usable_size};
    arena_open(&js->arena, ((size_t)the_js_limits.memory_mb << 20) + RESERVE);
    js->arena.limit -= RESERVE;
    return must_have(JS_NewRuntime2(&functions, js));
}

void js_restore_memory(js_state *js) {
    arena_restore(&js->arena);
    set_out_of_memory(js, false);
}

void js_close_memory(js_state *js) {
    set_out_of_memory(js, true);
    arena_close(&js->arena);
}
