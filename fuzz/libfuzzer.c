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

/* The map is handed over only once there is such code, as libFuzzer reads all of it after each run. */
static void pass_loaded_edges_on(void) {
    static uint8_t edges[LOADED_EDGE_PLACES];
    if (!anyorder_has_loaded_code() || !__sanitizer_cov_8bit_counters_init) return;
    __sanitizer_cov_8bit_counters_init(edges, edges + sizeof edges); /* it ignores a repeat */
    anyorder_take_loaded_edges(edges, sizeof edges);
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
    pass_loaded_edges_on();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return anyorder_mutate(bytes, size, room, seed);
}

/* A run that a crash or a failure ends leaves the model's own allocations behind, by design. */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}
