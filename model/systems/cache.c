/* Clients read profiles through caches. The database answers a write once the copies are invalid. */
#include "systems.h"

enum { CACHES = 2, CLIENTS = 3, KEYS = 4, OPERATIONS = 36, WRITE_ONE_IN = 5 };

static const char *const caches[CACHES] = {"cache1", "cache2"};
static const char *const clients[CLIENTS] = {"client1", "client2", "client3"};

/* Every message. A version stands for the value. */
struct item {
    int key, version;
    int fetch; /* each cache numbers its fetches */
};

struct row {
    int version;
    int subscriptions[CACHES]; /* the newest fetch, or 0 once that copy is evicted */
    int awaited[CACHES];       /* the version whose invalidation is not confirmed yet, or 0 */
    unsigned writers;
};

struct line {
    bool valid, fetching;
    int version, fetch;
    int floor; /* a fill of an earlier version was overtaken by its invalidation */
    unsigned readers;
};

struct cache {
    struct line lines[KEYS];
    int fetches;
};

struct client {
    bool busy;
    int written[KEYS]; /* for the check: the last version that it was told it wrote */
    int expected;      /* for the check: the last that any client had been told when this read began */
};

static void answer(ao_node *node, unsigned *waiting, const char *type, struct item item) {
    for (int rank = 0; rank < CLIENTS; rank++)
        if (*waiting >> rank & 1U) ao_send(node, clients[rank], type, &item, sizeof item);
    *waiting = 0;
}

/* ---- The database ---- */

static struct row *row_of(ao_node *node, struct item item) {
    return (struct row *)ao_state(node) + item.key;
}

static void answer_writers(ao_node *node, struct row *row, int key) {
    for (int rank = 0; rank < CACHES; rank++)
        if (row->awaited[rank]) return;
    answer(node, &row->writers, "Stored", (struct item){key, row->version, 0});
}

static void on_put(ao_node *node, const ao_message *message) {
    struct item item = AO_PAYLOAD(message, struct item);
    struct row *row = row_of(node, item);
    item.version = ++row->version;
    row->writers |= 1U << rank_of(message->from);
    for (int rank = 0; rank < CACHES; rank++) {
        if (!row->subscriptions[rank]) continue;
        row->awaited[rank] = item.version;
        ao_send(node, caches[rank], "Invalidate", &item, sizeof item);
    }
    answer_writers(node, row, item.key);
}

static void on_invalidated(ao_node *node, const ao_message *message) {
    struct item item = AO_PAYLOAD(message, struct item);
    struct row *row = row_of(node, item);
    if (row->awaited[rank_of(message->from)] == item.version) row->awaited[rank_of(message->from)] = 0;
    answer_writers(node, row, item.key);
}

static void on_fetch(ao_node *node, const ao_message *message) {
    struct item item = AO_PAYLOAD(message, struct item);
    struct row *row = row_of(node, item);
    row->subscriptions[rank_of(message->from)] = item.fetch;
    item.version = row->version;
    ao_send(node, message->from, "Fill", &item, sizeof item);
}

static void on_forget(ao_node *node, const ao_message *message) {
    struct item item = AO_PAYLOAD(message, struct item);
    int *subscription = &row_of(node, item)->subscriptions[rank_of(message->from)];
    if (*subscription == item.fetch || planted("forget-unnumbered")) *subscription = 0;
}

static void database_fields(ao_node *node, ao_fields *out) {
    const struct row *rows = ao_state(node);
    ao_field_open(out, "versions", AO_LIST);
    for (int key = 0; key < KEYS; key++) ao_field_int(out, NULL, rows[key].version);
    ao_field_close(out);
}

/* ---- Caches ---- */

static void fetch(ao_node *node, struct cache *cache, int key) {
    struct item item = {key, 0, ++cache->fetches};
    cache->lines[key].fetching = true;
    cache->lines[key].fetch = item.fetch;
    ao_send(node, "database", "Fetch", &item, sizeof item);
}

/* Makes room in the line that shares a slab with `key`. */
static void evict(ao_node *node, struct cache *cache, int key) {
    struct item item = {key ^ 1, 0, cache->lines[key ^ 1].fetch};
    struct line *line = &cache->lines[item.key];
    if (line->valid) ao_send(node, "database", "Forget", &item, sizeof item);
    line->valid = false;
    if (!line->fetching || planted("floor-evicted")) line->floor = 0;
}

static void on_get(ao_node *node, const ao_message *message) {
    struct cache *cache = ao_state(node);
    int key = AO_PAYLOAD(message, struct item).key;
    struct line *line = &cache->lines[key];
    line->readers |= 1U << rank_of(message->from);
    if (line->valid) answer(node, &line->readers, "Value", (struct item){key, line->version, 0});
    if (line->valid || line->fetching) return;
    if (ao_maybe(node, "slab-full")) evict(node, cache, key);
    fetch(node, cache, key);
}

static void on_fill(ao_node *node, const ao_message *message) {
    struct cache *cache = ao_state(node);
    struct item item = AO_PAYLOAD(message, struct item);
    struct line *line = &cache->lines[item.key];
    if (item.version < line->floor) {
        fetch(node, cache, item.key);
        return;
    }
    line->valid = true;
    line->fetching = false;
    line->version = item.version;
    answer(node, &line->readers, "Value", item);
}

static void on_invalidate(ao_node *node, const ao_message *message) {
    struct cache *cache = ao_state(node);
    struct item item = AO_PAYLOAD(message, struct item);
    struct line *line = &cache->lines[item.key];
    line->floor = greater(line->floor, item.version);
    if (line->version < item.version) line->valid = false;
    ao_send(node, "database", "Invalidated", &item, sizeof item);
}

/* ---- Clients ---- */

static bool is_idle(ao_node *node, const ao_message *command) {
    (void)command;
    return !((const struct client *)ao_state(node))->busy;
}

static void on_read(ao_node *node, const ao_message *command) {
    struct client *client = ao_state(node);
    struct item item = {.key = (int)ao_argument_int(command, "key")};
    client->busy = true;
    client->expected = 0;
    for (int rank = 0; rank < CLIENTS; rank++) {
        const struct client *other = ao_state(ao_find(clients[rank]));
        client->expected = greater(client->expected, other->written[item.key]);
    }
    ao_send(node, caches[rank_of(ao_name(node)) % CACHES], "Get", &item, sizeof item);
}

static void on_value(ao_node *node, const ao_message *message) {
    struct client *client = ao_state(node);
    struct item item = AO_PAYLOAD(message, struct item);
    client->busy = false;
    ao_assert(item.version >= client->expected, "a read sees every finished write",
              "key %d is read at version %d after %d was written", item.key, item.version, client->expected);
}

static void on_write(ao_node *node, const ao_message *command) {
    struct item item = {.key = (int)ao_argument_int(command, "key")};
    ((struct client *)ao_state(node))->busy = true;
    ao_send(node, "database", "Put", &item, sizeof item);
}

static void on_stored(ao_node *node, const ao_message *message) {
    struct client *client = ao_state(node);
    struct item item = AO_PAYLOAD(message, struct item);
    client->busy = false;
    client->written[item.key] = item.version;
}

void cache_workload(ao_world *world) {
    for (int operation = 0; operation < OPERATIONS; operation++) {
        const char *client = clients[ao_random(NULL, "client", CLIENTS)];
        const char *type = ao_random(NULL, "type", WRITE_ONE_IN) ? "Read" : "Write";
        ao_command(world, client, type, AO_MS(6) * operation, "{\"key\": %d}",
                   (int)ao_random(NULL, "key", KEYS));
    }
}

void cache_setup(ao_world *world) {
    ao_contract(world, .horizon_us = AO_MS(400), .max_delay_us = AO_MS(12));
    ao_node *database =
        ao_add_node(world, "database", .state_size = KEYS * sizeof(struct row), .fields = database_fields);
    ao_on(database, "Put", on_put);
    ao_on(database, "Invalidated", on_invalidated);
    ao_on(database, "Fetch", on_fetch);
    ao_on(database, "Forget", on_forget);
    for (int rank = 0; rank < CACHES; rank++) {
        ao_node *node = ao_add_node(world, caches[rank], .state_size = sizeof(struct cache));
        ao_on(node, "Get", on_get);
        ao_on(node, "Fill", on_fill);
        ao_on(node, "Invalidate", on_invalidate);
    }
    for (int rank = 0; rank < CLIENTS; rank++) {
        ao_node *node = ao_add_node(world, clients[rank], .state_size = sizeof(struct client));
        ao_on(node, "Read", on_read, .ready = is_idle, .optional = true);
        ao_on(node, "Write", on_write, .ready = is_idle, .optional = true);
        ao_on(node, "Value", on_value);
        ao_on(node, "Stored", on_stored);
    }
}
