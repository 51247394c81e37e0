/* Hashes and random numbers. Saved digests and workloads depend on them, so they never change. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

__extension__ typedef unsigned __int128 uint128;

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed); /* XXH3 */
uint64_t hash_text(const char *text, uint64_t seed);

/* The finalizer of SplitMix64. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_mix(hash_mix(first + GOLDEN_RATIO) + second);
}

static inline uint64_t random_next(uint64_t *state) {
    return hash_mix(*state += GOLDEN_RATIO);
}

static inline uint64_t random_below(uint64_t *state, uint64_t bound) {
    return (uint64_t)((uint128)random_next(state) * bound >> 64);
}

/* One of the bits that are set, of which there must be some. */
static inline unsigned random_set_bit(uint64_t *state, uint64_t bits) {
    for (uint64_t skipped = random_below(state, (uint64_t)__builtin_popcountll(bits)); skipped; skipped--)
        bits &= bits - 1;
    return (unsigned)__builtin_ctzll(bits);
}

#endif
