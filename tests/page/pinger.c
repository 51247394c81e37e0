/* A client pings a server that shares its process with a cache. It allows every fault, and cannot fail. */
#include <anyorder.h>

static void ping(ao_node *node, const ao_message *command) {
    (void)command;
    ao_send(node, "server", "Ping", NULL, 0);
}

static void count(ao_node *node, const ao_message *message) {
    (void)message;
    ++*(int *)ao_state(node);
}

static void sweep(ao_node *node, const ao_message *timer) {
    (void)timer;
    ao_send(node, "cache", "Swept", NULL, 0);
}

static void start_cache(ao_node *node) {
    ao_timer_set(node, "Sweep", .after_us = AO_MS(2));
}

static void server_fields(ao_node *node, ao_fields *out) {
    ao_field_varies(out);
    ao_field_int(out, "pings", *(int *)ao_state(node));
}

static void setup(ao_world *world) {
    ao_on(ao_add_node(world, "client"), "Go", ping);
    ao_on(ao_add_node(world, "server", .process = "host", .state_size = sizeof(int), .fields = server_fields),
          "Ping", count);
    ao_node *cache =
        ao_add_node(world, "cache", .process = "host", .state_size = sizeof(int), .start = start_cache);
    ao_on(cache, "Sweep", sweep);
    ao_on(cache, "Swept", count);
    ao_contract(world, .allow = AO_EVERYTHING);
    for (int at = 1; at <= 6; at++) ao_command(world, "client", "Go", AO_MS(10) * at, "{}");
}

AO_MODEL("pinger", .setup = setup);
