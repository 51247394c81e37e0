/* The current world, its memory, and its end. */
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

void *run_add_entry(ao_world *world, uint64_t key, size_t size) {
    return *table_place(&world->for_run.table, key) = arena_zeroed(&world->for_run.arena, size);
}

struct destructor {
    void (*release)(void *user);
    void *user;
    struct destructor *earlier;
};

void ao_on_destroy(ao_world *world, void (*release)(void *user), void *user) {
    struct destructor added = {release, user, world->destructors};
    world->destructors = arena_copy(&world->for_life.arena, &added, sizeof added);
}

void *world_add_part(ao_world *world, size_t size, void (*release)(void *part)) {
    void *part = arena_zeroed(&world->for_life.arena, size);
    if (release) ao_on_destroy(world, release, part);
    return part;
}

static void free_memory(world_memory *memory) {
    table_free(&memory->table);
    arena_free(&memory->arena);
}

void world_destroy(ao_world *world) {
    current_world = world;
    for (const struct destructor *next = world->destructors; next; next = next->earlier)
        next->release(next->user);
    current_world = NULL;
    text_free(&world->scratch);
    free_memory(&world->for_run);
    free_memory(&world->for_life);
    free(world);
}

bool ao_counts(void) {
    return current_world && world_counts(current_world);
}

void *ao_allocate(void *block, size_t size) {
    return memory_resize(block, size);
}
