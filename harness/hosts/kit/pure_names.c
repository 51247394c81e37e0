/* Looks names up in the lists of pure functions. */
#include "kit/code.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>

static const char *const patterns[] = {
#include <pure_name_patterns.inc>
};

static bool is_in_libm(const char *name) {
    static void *libm;
    if (!libm) libm = dlopen(LIBM_SO, RTLD_NOW);
    void *address = libm ? dlsym(libm, name) : NULL;
    Dl_info place;
    return address && dladdr(address, &place) && strstr(place.dli_fname, LIBM_SO);
}

bool name_is_pure(const char *name) {
    bool is_listed = false;
    for (size_t at = 0; at < COUNT_OF(patterns); at++) {
        if (*patterns[at] == '!' && !fnmatch(patterns[at] + 1, name, 0)) return false;
        is_listed = is_listed || !fnmatch(patterns[at], name, 0);
    }
    return is_listed || is_in_libm(name);
}
