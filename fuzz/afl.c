/* The entry points that AFL++'s driver calls in persistent mode, and the bridge from features to its map. */
#include "search/target.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>

extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_final_loc;
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);

static uint8_t features[FEATURE_COUNT];
static uint32_t slots[FEATURE_COUNT + LOADED_EDGE_PLACES];
static size_t loaded_edge_count;

/* Code that is loaded has counters only in a build with both of these. */
void __asan_init(void) __attribute__((weak));
void ao_add_program_at(void) __attribute__((weak));

/* The map is only as large as the number of edges, so the features register as edges to get slots in it. That
 * is no documented interface, which is why a test checks that features guide AFL++. */
__attribute__((constructor)) static void claim_slots(void) {
    if (__asan_init && ao_add_program_at) loaded_edge_count = LOADED_EDGE_PLACES;
    __sanitizer_cov_trace_pc_guard_init(slots, slots + FEATURE_COUNT + loaded_edge_count);
}

/* An afl-fuzz that is killed would leave its segments behind for good. Once marked, they go with their last
 * user, and until then Linux still lets the next target attach them. */
static void mark_segments_for_removal(void) {
    for (const char *const *name = (const char *[]){"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID", NULL}; *name;
         name++) {
        const char *id = getenv(*name);
        if (id) shmctl((int)strtol(id, NULL, 10), IPC_RMID, NULL);
    }
}

/* Slot 0 is the driver's sign of life. */
static void forget_coverage(void) {
    memset(__afl_area_ptr + 1, 0, __afl_final_loc);
    memset(features, 0, sizeof features);
    anyorder_take_loaded_edges(NULL, 0);
}

static void pass_features_on(void) {
    for (int mark = FEATURE_OF_RUN; mark <= FEATURE_OF_MODEL; mark++)
        for (uint8_t *hit = features; (hit = memchr(hit, mark, (size_t)(features + FEATURE_COUNT - hit)));
             *hit = 0)
            __afl_area_ptr[slots[hit - features]] = 1;
    if (loaded_edge_count)
        anyorder_take_loaded_edges(__afl_area_ptr + slots[FEATURE_COUNT], loaded_edge_count);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getenv(ENGINE_PAGE_VARIABLE)) mark_segments_for_removal();
    anyorder_target_start(ao_program_model(), (guide){features, forget_coverage});
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* The fork server's children do not inherit this, and one that hangs would outlive everything. */
    static bool is_tied;
    if (!is_tied) is_tied = !prctl(PR_SET_PDEATHSIG, SIGKILL);
    anyorder_target_run(bytes, size);
    pass_features_on();
    return 0;
}

const char *__asan_default_options(void) {
    return "detect_leaks=0";
}
