/* Functions that keep something between calls: random numbers, strtok() and regular expressions. */
#include "program/libc/libc.h"

#include <regex.h>
#include <sys/random.h>

static struct random_data *generator(void) {
    libc_state *own = the_process->libc;
    if (!own->random.state) initstate_r(1, (char *)own->random_words, sizeof own->random_words, &own->random);
    return &own->random;
}

CALL(long, random, void) {
    int32_t value;
    random_r(generator(), &value);
    return value;
}
ALIAS(rand, random);

CALL(void, srandom, unsigned seed) {
    srandom_r(seed, generator());
}
ALIAS(srand, srandom);

CALL(void, srand48, long seed) {
    srand48_r(seed, &the_process->libc->rand48);
}

CALL(double, drand48, void) {
    double value;
    drand48_r(&the_process->libc->rand48, &value);
    return value;
}

CALL(long, lrand48, void) {
    long value;
    lrand48_r(&the_process->libc->rand48, &value);
    return value;
}

CALL(long, mrand48, void) {
    long value;
    mrand48_r(&the_process->libc->rand48, &value);
    return value;
}

CALL(ssize_t, getrandom, void *bytes, size_t size, unsigned flags) {
    if (flags & ~(unsigned)(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE)) return finish(-EINVAL);
    process_random(bytes, size);
    return (ssize_t)size;
}

CALL(int, getentropy, void *bytes, size_t size) {
    enum { MOST_BYTES = 256 };
    if (size <= MOST_BYTES) process_random(bytes, size);
    return finish_int(size <= MOST_BYTES ? 0 : -EIO);
}
SIMULATED_CALL(entry_arc4random_buf, "arc4random_buf", process_random);

CALL(uint32_t, arc4random, void) {
    uint32_t value;
    process_random(&value, sizeof value);
    return value;
}

CALL(uint32_t, arc4random_uniform, uint32_t count) {
    return (uint32_t)((uint64_t)simulated_arc4random() * count >> 32);
}

CALL(char *, strtok, char *text, const char *separators) {
    return strtok_r(text, separators, &the_process->libc->token_rest);
}

/* A compiled one lies in the real heap, which no run gives back. So each is compiled once, and kept. */
typedef struct expression {
    const char *pattern;
    int flags, error;
    regex_t compiled;
    struct expression *next;
} expression;

CALL(int, regcomp, regex_t *out, const char *pattern, int flags) {
    static expression *known;
    expression *found = known;
    pattern = ao_intern(pattern);
    while (found && (found->pattern != pattern || found->flags != flags)) found = found->next;
    if (!found) {
        *(found = must_have(malloc(sizeof *found))) = (expression){pattern, flags, .next = known};
        found->error = regcomp(&found->compiled, pattern, flags);
        known = found;
    }
    *out = found->compiled;
    return found->error;
}
SUCCEEDS(regfree);
