/* What a run knows of its faults. */
#include "sim/fault_state.h"

#include <string.h>

static void release(void *part) {
    fault_state *state = part;
    vector_free(state->cuts);
    vector_free(state->fired);
    vector_free(state->given);
    vector_free(state->waiting);
}

void faults_attach(ao_world *world) {
    world->faults = world_add_part(world, sizeof(fault_state), release);
}

void faults_begin_run(fault_state *state) {
    if (state->points[POINT_CHOICE].count) memset(state->choices, 0, sizeof state->choices);
    for (int kind = 0; kind < POINT_KINDS; kind++)
        state->points[kind] = (points){0, UINT32_MAX, UINT32_MAX, false};
    state->cuts.count = state->fired.count = state->given.count = state->waiting.count = 0;
    state->drops = state->crashes = 0;
}
