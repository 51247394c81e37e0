/* The nodes, and each one's memory: its state, its heap, and the hooks around every call into its code. */
#include "sim/node.h"

#include "sim/ending.h"
#include "sim/event.h"

#include <stdalign.h>
#include <string.h>

KEY_SPACE(node_names);

/* Each block is its own malloc(), so that AddressSanitizer watches it. */
struct heap_block {
    struct heap_block *next, **link;
    size_t size;
    alignas(16) char bytes[];
};

visit node_begin_visit(ao_node *node, void *user) {
    ao_world *world = node->world;
    visit interrupted = {world->run.running, world->run.event, acting_node, world->run.user};
    if (interrupted.running && interrupted.running != node) node_leave(interrupted.running);
    world->run.running = node;
    world->run.event = NULL;
    world->run.user = user;
    acting_node = NOBODY;
    if (interrupted.running != node) node_enter(node);
    return interrupted;
}

void node_end_visit(ao_node *node, visit interrupted) {
    ao_world *world = node->world;
    if (interrupted.running != node) node_leave(node);
    world->run.running = interrupted.running;
    world->run.event = interrupted.event;
    world->run.user = interrupted.user;
    acting_node = world->run.stopped ? NOBODY : interrupted.acting;
    if (interrupted.running && interrupted.running != node) node_enter(interrupted.running);
}

bool ao_visit(ao_node *node, void (*read)(ao_node *node, void *argument), void *argument) {
    if (!ao_state(node)) return false;
    visit interrupted = node_begin_visit(node, node->world->run.user);
    read(node, argument);
    node_end_visit(node, interrupted);
    return true;
}

static void free_heap(ao_node *node) {
    while (node->heap) {
        struct heap_block *block = node->heap;
        node->heap = block->next;
        free(block);
    }
}

static void release(void *part) {
    nodes *nodes = part;
    FOR_EACH(node, nodes->all) {
        free_heap(*node);
        free((*node)->state);
        vector_free((*node)->handlers);
        vector_free((*node)->memories);
    }
    FOR_EACH(process, nodes->processes) vector_free((*process)->nodes);
    vector_free(nodes->all);
    vector_free(nodes->processes);
    vector_free(nodes->transports);
}

void nodes_attach(ao_world *world) {
    world->nodes = world_add_part(world, sizeof(nodes), release);
}

void nodes_add(ao_world *world, ao_node *node) {
    vector_push(world->nodes->all, node);
    *table_place(&world->for_life.table, table_key(&node_names, node->name)) = node;
}

ao_node *world_node(const ao_world *world, name_id name) {
    return table_get(&world->for_life.table, table_key(&node_names, name));
}

void node_reset_memory(ao_node *node, bool is_new_run) {
    FOR_EACH(each, node->world->nodes->transports)
        if ((*each)->transport->reset) (*each)->transport->reset(node, is_new_run, (*each)->config.user);
    for (size_t at = node->memories.count; at--;)
        if (node->memories.items[at].reset)
            node->memories.items[at].reset(node, node->memories.items[at].user);
    free_heap(node);
    if (node->config.initial_state)
        memcpy(node->state, node->config.initial_state, node->config.state_size);
    else
        memset(node->state, 0, node->config.state_size);
}

void *ao_resize(ao_node *node, void *bytes, size_t size) {
    if (size > SIZE_MAX / 2 || !require_run(node, (ao_site){0}, "ao_resize")) return NULL;
    struct heap_block *block =
        bytes ? (struct heap_block *)((char *)bytes - offsetof(struct heap_block, bytes)) : NULL;
    size_t old_size = block ? block->size : 0;
    struct heap_block **link = block ? block->link : &node->heap, *next = block ? block->next : node->heap;
    if (!size) {
        free(block);
        *link = next;
        if (next) next->link = link;
        return NULL;
    }
    block = memory_resize(block, offsetof(struct heap_block, bytes) + size);
    block->size = size;
    block->link = link;
    block->next = next;
    *link = block;
    if (next) next->link = &block->next;
    if (size > old_size) memset(block->bytes + old_size, 0, size - old_size);
    return block->bytes;
}

void ao_add_memory(ao_node *node, ao_memory memory) {
    if (require_setup(node->world, node->site, "ao_add_memory")) vector_push(node->memories, memory);
}

void *ao_state(ao_node *node) {
    node_note_read(node);
    return node ? node->live_state : NULL;
}

const char *ao_name(const ao_node *node) {
    return node ? node->config.name : NULL;
}

bool ao_allows(const ao_node *node, unsigned flags) {
    return node->config.allow & flags;
}

size_t ao_node_number(const ao_node *node) {
    return node->index;
}

ao_node *ao_node_numbered(const ao_world *world, size_t number) {
    return number < world->nodes->all.count ? world->nodes->all.items[number] : NULL;
}

ao_node *ao_self(void) {
    return current_world ? current_world->run.running : NULL;
}

void *ao_user(void) {
    const ao_world *world = world_required("ao_user");
    void *user = world->run.event ? world->run.event->route->handler->config.user : world->run.user;
    return user || !world->run.running ? user : world->run.running->config.user;
}

ao_node *ao_find_at(ao_site site, const char *node) {
    ao_node *found = require_node(world_required("ao_find"), site, node);
    node_note_read(found);
    return found;
}
