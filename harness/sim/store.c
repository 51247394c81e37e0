/* Each node's durable keys and values. A key has two buffers, which a commit swaps. */
#include "sim/store.h"

#include "sim/command.h"
#include "sim/ending.h"
#include "sim/point.h"
#include "sim/tracing.h"

typedef struct value {
    void *bytes;
    size_t size, capacity;
    bool present;
} value;

typedef struct store_entry {
    const char *key;
    value committed, written;
    bool is_written;
    struct store_entry *next, *next_written;
} store_entry;

typedef struct store {
    store_entry *first, *last; /* in the order of first writing */
    store_entry *written;      /* since the last commit */
    bool is_filled;            /* by set-up, and not from a snapshot */
} store;

KEY_SPACE(stored_keys);

static uint64_t key_of(const ao_node *node, const char *key) {
    return table_key(&stored_keys, hash_text(key, 0) + node->index);
}

static void write_value(ao_node *node, const char *key, const void *bytes, size_t size) {
    ao_world *world = node->world;
    store_entry *entry = run_entry(world, key_of(node, key), sizeof *entry);
    if (!node->store) node->store = arena_zeroed(&world->for_run.arena, sizeof(store));
    store *store = node->store;
    if (!entry->key) {
        entry->key = arena_text(&world->for_run.arena, key);
        *(store->first ? &store->last->next : &store->first) = entry;
        store->last = entry;
    }
    if (!entry->is_written) {
        entry->is_written = true;
        entry->next_written = store->written;
        store->written = entry;
    }
    value *value = &entry->written;
    value->present = bytes;
    if (!bytes) return;
    if (size >= value->capacity) {
        value->capacity = MAX(size + 1, value->capacity * 2);
        value->bytes = arena_take(&world->for_run.arena, value->capacity);
        run_limit_memory(world);
    }
    memmove(value->bytes, bytes, size);
    ((char *)value->bytes)[size] = 0;
    value->size = size;
}

static void end_transaction(ao_node *node, bool keep) {
    for (store *store = node->store; store && store->written; store->written = store->written->next_written) {
        store_entry *entry = store->written;
        entry->is_written = false;
        if (!keep) continue;
        value spare = entry->committed;
        entry->committed = entry->written;
        entry->written = spare;
    }
}

static void preload(ao_node *node, const stored *stored) {
    write_value(node, stored->key, stored->value, stored->size);
    end_transaction(node, true);
}

void stores_begin_run(ao_world *world) {
    FOR_EACH(stored, world->run.context->snapshot) preload(world_node(world, stored->node), stored);
    FOR_EACH(stored, world->inputs->fixed.snapshot) {
        ao_node *node = world_node(world, stored->node);
        if (node->store && !node->store->is_filled) continue;
        preload(node, stored);
        node->store->is_filled = true;
    }
}

void ao_store_fill_at(ao_site site, ao_node *node, const char *key, const void *value, size_t size) {
    ao_world *world = world_required("ao_store_fill");
    if (!node || !key || !value) world_mistake(world, site, "ao_store_fill needs a node, a key and a value");
    if (node && require_setup(world, site, "ao_store_fill") && payload_is_valid(world, site, value, size) &&
        !world->run.stopped)
        context_add_stored(&world->inputs->fixed,
                           (stored){.node = node->name, .key = key, .value = value, .size = size});
}

void store_roll_back(ao_node *node) {
    end_transaction(node, false);
}

void ao_store_put_at(ao_site site, ao_node *node, const char *key, const void *bytes, size_t size) {
    if (!require_handler_of(node, site, "ao_store_put")) return;
    ao_world *world = node->world;
    if (!key) world_mistake(world, site, "ao_store_put was given a NULL key");
    if (!key || (bytes && !payload_is_valid(world, site, bytes, size)) ||
        world->for_run.arena.held > MAX_RUN_MEMORY)
        return;
    write_value(node, key, bytes, size);
    if (world_traces(world, RECORD_STORE))
        world_record_text(
            world, site,
            (record){.kind = RECORD_STORE, .number = bytes ? (uint32_t)size : 0, .detail = bytes != NULL},
            "%s", key);
}

void ao_commit_at(ao_site site, ao_node *node) {
    if (!require_handler_of(node, site, "ao_commit") || !world_counts(node->world)) return;
    end_transaction(node, true);
    if (world_traces(node->world, RECORD_COMMIT))
        world_record(node->world, site, (record){.kind = RECORD_COMMIT});
    node->world->observer.committed(node);
    node->world->run.deeds |= 1;
    point_pass_effect(node->world);
}

static const value *visible_value(const ao_node *node, const store_entry *entry) {
    const run_state *run = &node->world->run;
    return entry->is_written && run->event && run->running == node ? &entry->written : &entry->committed;
}

static const store_entry *find_entry(const ao_node *node, const char *key) {
    node_note_read(node);
    return node && key ? table_get(&node->world->for_run.table, key_of(node, key)) : NULL;
}

const void *ao_store_get(ao_node *node, const char *key, size_t *size) {
    const store_entry *entry = find_entry(node, key);
    const value *value = entry ? visible_value(node, entry) : NULL;
    bool present = value && value->present;
    if (size) *size = present ? value->size : 0;
    return present ? value->bytes : NULL;
}

const char *ao_store_next(ao_node *node, const char *key) {
    const store_entry *before = find_entry(node, key);
    for (const store_entry *entry = before                        ? before->next
                                    : node && node->store && !key ? node->store->first
                                                                  : NULL;
         entry; entry = entry->next)
        if (visible_value(node, entry)->present) return entry->key;
    return NULL;
}
