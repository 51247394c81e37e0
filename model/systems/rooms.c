/* A directory spreads game rooms over the hosts whose heartbeats it hears. Leases are counted in ticks. */
#include "systems.h"

#define TICK_US AO_MS(5)

enum { HOSTS = 4, ROOMS = 4, HEARTBEAT_TICKS = 4, LEASE_TICKS = 12, DEAD_TICKS = LEASE_TICKS + 2 };

static const char *const hosts[HOSTS] = {"host1", "host2", "host3", "host4"};

/* A heartbeat says what the host has. The lease that answers it says what the host is to have. */
struct beat {
    int boot, tick; /* the host's, when it sent the heartbeat */
    int version;
    unsigned rooms;
};

struct host {
    struct beat now;
    int lease_ends_tick;
};

struct room {
    int owner;
    int recalled_in; /* the version from which its owner is told to give it up, or 0 */
};

struct directory {
    struct {
        int version;
        struct room rooms[ROOMS];
    } map; /* stored */
    int silent_ticks[HOSTS];
};

/* ---- The directory ---- */

/* After a restart every host counts as just heard, since it may hold a whole lease. */
static void start_directory(ao_node *node) {
    struct directory *directory = ao_state(node);
    if (!load(node, &directory->map, sizeof directory->map))
        for (int room = 0; room < ROOMS; room++) directory->map.rooms[room].owner = room % HOSTS;
    ao_timer_set(node, "Tick", .after_us = TICK_US, .periodic = true);
}

static bool is_alive(const struct directory *directory, int host) {
    return directory->silent_ticks[host] < DEAD_TICKS;
}

/* The first live host from the room's home on, or else its owner. */
static int best_host(const struct directory *directory, int room) {
    for (int step = 0; step < HOSTS; step++)
        if (is_alive(directory, (room + step) % HOSTS)) return (room + step) % HOSTS;
    return directory->map.rooms[room].owner;
}

static void reassign(ao_node *node, struct directory *directory, int room) {
    directory->map.rooms[room] = (struct room){.owner = best_host(directory, room)};
    directory->map.version++;
    save(node, &directory->map, sizeof directory->map);
}

static void on_directory_tick(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct directory *directory = ao_state(node);
    for (int host = 0; host < HOSTS; host++) directory->silent_ticks[host]++;
    for (int index = 0; index < ROOMS; index++) {
        struct room *room = &directory->map.rooms[index];
        if (best_host(directory, index) == room->owner) continue;
        if (!is_alive(directory, room->owner)) {
            reassign(node, directory, index);
        } else if (!room->recalled_in) {
            room->recalled_in = ++directory->map.version;
            save(node, &directory->map, sizeof directory->map);
        }
    }
}

static bool releases(struct beat beat, int index, const struct room *room) {
    if (!room->recalled_in || (beat.rooms >> index & 1U)) return false;
    return beat.version >= room->recalled_in || (planted("stale-release") && beat.version > 0);
}

static void on_heartbeat(ao_node *node, const ao_message *message) {
    struct directory *directory = ao_state(node);
    struct beat beat = AO_PAYLOAD(message, struct beat);
    struct beat lease = {.boot = beat.boot, .tick = beat.tick};
    int host = rank_of(message->from);
    directory->silent_ticks[host] = 0;
    for (int index = 0; index < ROOMS; index++) {
        const struct room *room = &directory->map.rooms[index];
        if (room->owner == host && releases(beat, index, room)) reassign(node, directory, index);
        if (room->owner == host && !room->recalled_in) lease.rooms |= 1U << index;
    }
    lease.version = directory->map.version;
    ao_send(node, message->from, "Lease", &lease, sizeof lease);
}

static void directory_fields(ao_node *node, ao_fields *out) {
    const struct directory *directory = ao_state(node);
    show(out, "version", directory->map.version);
    ao_field_open(out, "owners", AO_LIST);
    for (int room = 0; room < ROOMS; room++)
        ao_field_text(out, NULL, hosts[directory->map.rooms[room].owner]);
    ao_field_close(out);
}

/* ---- Hosts ---- */

static void start_host(ao_node *node) {
    struct host *host = ao_state(node);
    load(node, &host->now.boot, sizeof host->now.boot);
    host->now.boot++;
    save(node, &host->now.boot, sizeof host->now.boot);
    ao_timer_set(node, "Tick", .after_us = TICK_US, .periodic = true);
}

static void on_host_tick(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct host *host = ao_state(node);
    if (++host->now.tick >= host->lease_ends_tick) host->now.rooms = 0;
    if (host->now.tick % HEARTBEAT_TICKS == rank_of(ao_name(node)) % HEARTBEAT_TICKS)
        ao_send(node, "directory", "Heartbeat", &host->now, sizeof host->now);
}

/* A lease runs from when its heartbeat was sent, so that it ends before the directory gives the host up. */
static void on_lease(ao_node *node, const ao_message *message) {
    struct host *host = ao_state(node);
    struct beat lease = AO_PAYLOAD(message, struct beat);
    if (lease.boot != host->now.boot && !planted("earlier-boot-lease")) return;
    if (lease.version < host->now.version || lease.tick > host->now.tick) return;
    if (lease.tick + LEASE_TICKS <= host->now.tick) return;
    host->now.version = lease.version;
    host->now.rooms = lease.rooms;
    host->lease_ends_tick = greater(host->lease_ends_tick, lease.tick + LEASE_TICKS);
}

static void host_fields(ao_node *node, ao_fields *out) {
    const struct host *host = ao_state(node);
    show(out, "version", host->now.version);
    ao_field_int(out, "rooms", host->now.rooms);
}

static void check_one_host(ao_node *node) {
    const struct host *host = ao_state(node);
    for (int rank = 0; rank < HOSTS; rank++) {
        const struct host *other = ao_state(ao_find(hosts[rank]));
        if (!other || other == host) continue;
        ao_assert(!(host->now.rooms & other->now.rooms), "one host for each room",
                  "%s and %s run the same room", ao_name(node), hosts[rank]);
    }
}

/* Nothing may hold a tick up, as a host that counts too slowly outlives its lease. */
void rooms_setup(ao_world *world) {
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE | AO_CRASH, .horizon_us = AO_MS(500),
                .settle_us = AO_MS(150), .max_outage_us = AO_MS(55));
    ao_node *directory = ao_add_node(world, "directory", .state_size = sizeof(struct directory),
                                     .start = start_directory, .fields = directory_fields);
    ao_on(directory, "Tick", on_directory_tick);
    ao_on(directory, "Heartbeat", on_heartbeat);
    for (int rank = 0; rank < HOSTS; rank++) {
        ao_node *node = ao_add_node(world, hosts[rank], .state_size = sizeof(struct host),
                                    .start = start_host, .fields = host_fields);
        ao_on(node, "Tick", on_host_tick);
        ao_on(node, "Lease", on_lease);
    }
    ao_check(world, .after_step = check_one_host, .nodes = "host*");
}
