/* The mutator as AFL++ loads it, through AFL_CUSTOM_MUTATOR_LIBRARY. It runs in afl-fuzz, not in the target.
 */
#include "base/hash.h"
#include "search/mutate.h"

#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct mutator {
    uint64_t random;
    uint8_t bytes[MAX_INPUT_SIZE];
} mutator;

EXPORTED void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    mutator *made = calloc(1, sizeof *made);
    if (made) made->random = seed;
    return made;
}

EXPORTED size_t afl_custom_fuzz(void *self, uint8_t *bytes, size_t size, uint8_t **out, uint8_t *other,
                                size_t other_size, size_t room) {
    (void)other, (void)other_size;
    mutator *mutator = self;
    if (size > MAX_INPUT_SIZE) size = MAX_INPUT_SIZE;
    *out = memcpy(mutator->bytes, bytes, size);
    return anyorder_mutate(mutator->bytes, size, room < MAX_INPUT_SIZE ? room : MAX_INPUT_SIZE,
                           random_next(&mutator->random));
}

EXPORTED void afl_custom_deinit(void *self) {
    free(self);
}
