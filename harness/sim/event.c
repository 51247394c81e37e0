/* The pools of events and of payloads, and their limits. */
#include "sim/event.h"

#include "sim/contract.h"
#include "sim/ending.h"

void run_limit_memory(ao_world *world) {
    if (world->for_run.arena.held > MAX_RUN_MEMORY)
        world_cut_off(world,
                      "the run was cut off: its messages, timers and stores passed the limit of %d MiB",
                      MAX_RUN_MEMORY >> 20);
}

event *event_allocate(ao_world *world) {
    if (++world->clock->events_made > world->contract->max_events)
        world_cut_off(world,
                      "the run was cut off with %u messages and timers pending; is there a flood? "
                      "If not, raise max_events in ao_contract()",
                      world->contract->max_events);
    run_limit_memory(world);
    event *made = arena_take(&world->for_run.arena, sizeof *made);
    made->settled = 0;
    return made;
}

bool payload_is_valid(ao_world *world, ao_site site, const void *payload, size_t size) {
    if (size > MAX_PAYLOAD_SIZE)
        world_mistake(world, site, "%zu bytes are more than the limit of %d MiB", size,
                      MAX_PAYLOAD_SIZE >> 20);
    else if (size && !payload)
        world_mistake(world, site, "the payload is NULL, but its size is %zu", size);
    else
        return true;
    return false;
}

static int size_class(size_t size) {
    return 64 - __builtin_clzll(size - 1);
}

void *payload_allocate(ao_world *world, size_t size) {
    void **list = &world->clock->free_payloads[size_class(size)], *block = *list;
    if (block) {
        *list = *(void **)block;
        return block;
    }
    run_limit_memory(world);
    return arena_take(&world->for_run.arena, (size_t)1 << size_class(size));
}

void payload_release(ao_world *world, const event *event) {
    void **list = &world->clock->free_payloads[size_class(event->message.size)],
         *block = (void *)event->message.payload;
    *(void **)block = *list;
    *list = block;
}

__attribute__((noinline)) static const void *refuse_payload(ao_site site, const ao_message *message,
                                                            size_t size) {
    ao_world *world = world_required("AO_PAYLOAD");
    world_mistake(world, site, "the payload of %s has %zu bytes, but is read as a type of %zu", message->type,
                  message->size, size);
    return arena_zeroed(&world->for_run.arena, size);
}

const void *ao_payload_at(ao_site site, const ao_message *message, size_t size) {
    return message->size == size ? message->payload : refuse_payload(site, message, size);
}
