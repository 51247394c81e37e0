/* Undefined behaviour: the kinds that working libraries have, and real bugs. */
#include "cases.h"

#include <limits.h>
#include <stdlib.h>

struct entry {
    long key, value;
};

static char *volatile no_bytes;
static struct entry *volatile no_entry;
static volatile int zero, cents = INT_MAX, sink;
static int table[4];

static void harmless(void) {
    // NOLINTBEGIN
    sink = (int)(size_t) & ((struct entry *)0)->value;
    assert(sink == sizeof(long));
    memcpy(no_bytes, "", zero);
    qsort(no_bytes, zero, 1, (int (*)(const void *, const void *))strcmp);
    // NOLINTEND
}

void perform(const char *name) {
    int performed = 0;
    CASE("harmless") harmless();
    CASE("overflow") assert(cents + 1 < 0);
    CASE("null") sink = (int)no_entry->value;
    CASE("null-copy") memcpy(no_bytes, name, zero + 4);
    CASE("index") sink = table[zero + 4];
    CASE("too-small") sink = (int)((struct entry *)&zero)->value;
    CASE("shift") sink = 1 << (zero + 40);
    CASE("unaligned") sink = *(int *)((char *)table + 1 + zero);
    assert(performed);
}
