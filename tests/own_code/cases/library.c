/* A library with state, a constructor, a heap and a clock. It is built several ways, each with its own
 * PREFIX, and may call another, INNER. */
#include "library.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define JOIN(prefix, name) prefix##_##name
#define NAMED(prefix, name) JOIN(prefix, name)

static int *count, first;

__attribute__((constructor)) static void construct(void) {
    first += 10;
}

int NAMED(PREFIX, count)(void) {
    if (!count) count = calloc(1, sizeof *count);
    return count ? first + ++*count : 0;
}

#ifndef ONLY_PURE
long NAMED(PREFIX, time)(void) {
    return time(NULL);
}

long NAMED(PREFIX, parent)(void) {
    return getppid();
}

void NAMED(PREFIX, remove)(const char *path) {
    unlink(path);
}
#endif

#ifdef INNER
void NAMED(PREFIX, remove_by_inner)(const char *path) {
    NAMED(INNER, remove)(path);
}
#endif
