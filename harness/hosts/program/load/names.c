/* Looks names up among the simulated calls and the pure ones. */
#include "program/load/names.h"

#include "kit/memory.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>

extern const simulated_call __start_anyorder_calls[], __stop_anyorder_calls[];
extern const char *const pure_name_patterns[]; /* ends with NULL */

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

static bool is_in_libm(const char *name) {
    static void *libm;
    if (!libm) libm = dlopen(LIBM_SO, RTLD_NOW);
    void *address = libm ? dlsym(libm, name) : NULL;
    Dl_info place;
    return address && dladdr(address, &place) && strstr(place.dli_fname, LIBM_SO);
}

bool name_is_pure(const char *name) {
    bool is_listed = false;
    for (const char *const *pattern = pure_name_patterns; *pattern; pattern++) {
        if (**pattern == '!' && !fnmatch(*pattern + 1, name, 0)) return false;
        is_listed = is_listed || !fnmatch(*pattern, name, 0);
    }
    return is_listed || is_in_libm(name);
}
