/* Looks names up among the simulated calls. */
#include "program/load/names.h"

#include "kit/memory.h"

extern const simulated_call __start_anyorder_calls[], __stop_anyorder_calls[];

static int by_name(const void *first, const void *second) {
    return strcmp(((const simulated_call *)first)->name, ((const simulated_call *)second)->name);
}

const simulated_call *simulated_calls(size_t *count) {
    static simulated_call *sorted;
    size_t size = (uintptr_t)__stop_anyorder_calls - (uintptr_t)__start_anyorder_calls;
    *count = size / sizeof *sorted;
    if (sorted) return sorted;
    sorted = memcpy(must_have(malloc(size)), __start_anyorder_calls, size);
    qsort(sorted, *count, sizeof *sorted, by_name);
    return sorted;
}

any_function *simulated_function(const char *name) {
    size_t count;
    const simulated_call *all = simulated_calls(&count),
                         *found = bsearch(&(simulated_call){name, NULL}, all, count, sizeof *all, by_name);
    return found ? found->function : NULL;
}
