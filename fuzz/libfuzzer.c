/* libFuzzer's entry points. They are all in one file, because a linker silently leaves out an archive member
 * that nothing refers to. */
#include "search/target.h"

#include <string.h>
#include <unistd.h>

/* libFuzzer reads this section only in the executable itself, never in a shared library. */
__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static uint8_t features[FEATURE_COUNT];

extern uint8_t __start___sancov_cntrs[] __attribute__((weak));
extern uint8_t __stop___sancov_cntrs[] __attribute__((weak));

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *stop) __attribute__((weak));

/* `seen` has all bits set where a counter has ever had one of `bits`. */
static bool has_new(const uint8_t *counters, size_t count, uint8_t bits, uint8_t *seen) {
    uint8_t found = 0;
    for (size_t at = 0; at < count; at++) found |= counters[at] & ~seen[at];
    for (size_t at = 0; found & bits && at < count; at++)
        if (counters[at] & bits) seen[at] = UINT8_MAX;
    return found & bits;
}

/* The map is handed over only once there is such code, as libFuzzer reads all of it after each run. */
static void pass_loaded_edges_on(void) {
    static uint8_t edges[LOADED_EDGE_PLACES], seen[LOADED_EDGE_PLACES];
    if (!anyorder_has_loaded_code() || !__sanitizer_cov_8bit_counters_init) return;
    __sanitizer_cov_8bit_counters_init(edges, edges + sizeof edges); /* it ignores a repeat */
    anyorder_take_loaded_edges(edges, sizeof edges);
    if (has_new(edges, sizeof edges, UINT8_MAX, seen)) anyorder_target_discover();
}

static void look_for_new_code(void) {
    static uint8_t seen_features[FEATURE_COUNT], *seen_edges;
    size_t count = (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs);
    if (!seen_edges) seen_edges = calloc(count + 1, 1);
    if (!seen_edges) abort();
    if (has_new(features, FEATURE_COUNT, FEATURE_OF_MODEL, seen_features)) anyorder_target_discover();
    if (has_new(__start___sancov_cntrs, count, UINT8_MAX, seen_edges)) anyorder_target_discover();
}

static void forget_coverage(void) {
    anyorder_take_loaded_edges(NULL, 0);
    if (__start___sancov_cntrs)
        memset(__start___sancov_cntrs, 0, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs));
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    anyorder_target_start(ao_program_model(), (guide){features, forget_coverage});
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!anyorder_target_run(bytes, size)) _exit(0);
    look_for_new_code();
    pass_loaded_edges_on();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return anyorder_target_mutate(bytes, size, room, seed);
}

/* A run that a crash or a failure ends leaves the model's own allocations behind, by design. */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}
