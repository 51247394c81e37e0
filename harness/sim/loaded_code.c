/* Compiled code that a host has loaded into the process, and its coverage counters. */
#include "sim/loaded_code.h"

#include "base/memory.h"

#include <anyorder/host.h>

#include <string.h>

typedef struct counters {
    uint8_t *bytes;
    size_t count;
} counters;

static VECTOR(counters) loaded;

void ao_add_code(uint8_t *bytes, size_t count) {
    FOR_EACH(known, loaded)
        if (known->bytes == bytes) return;
    vector_push(loaded, (counters){bytes, count});
}

bool anyorder_has_loaded_code(void) {
    return loaded.count;
}

/* The size tells programs apart, so copies of one program share their places in every process. */
static void add_to_map(counters code, uint8_t *map, size_t size) {
    for (size_t at = 0; at < code.count; at++) {
        for (uint64_t word;
             at + sizeof word < code.count && (memcpy(&word, code.bytes + at, sizeof word), !word);)
            at += sizeof word;
        if (code.bytes[at]) map[(code.count + at) % size] |= code.bytes[at];
    }
}

void anyorder_take_loaded_edges(uint8_t *map, size_t size) {
    FOR_EACH(code, loaded) {
        if (map) add_to_map(*code, map, size);
        if (code->count) memset(code->bytes, 0, code->count);
    }
}
