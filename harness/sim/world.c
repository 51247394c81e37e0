/* The current world, and look-ups in it. */
#include "sim/world.h"

#include <anyorder/host.h>

ao_world *current_world;
const void *acting_node = NOBODY;

ao_world *ao_current_world(void) {
    return current_world;
}

ao_world *world_required(const char *call) {
    if (!current_world) fatal("%s was called outside any callback of the model", call);
    return current_world;
}

int64_t ao_now(void) {
    return current_world ? current_world->run.now_us : 0;
}

ao_node *world_node(const ao_world *world, name_id name) {
    return table_get(&world->table, table_key(KEY_NODE, name));
}

void *run_entry(ao_world *world, uint64_t key, size_t size) {
    void **place = table_place(&world->run_table, key);
    if (!*place) *place = arena_zeroed(&world->run_arena, size);
    return *place;
}

bool ao_counts(void) {
    return current_world && world_counts(current_world);
}

void *ao_allocate(void *block, size_t size) {
    return memory_resize(block, size);
}
