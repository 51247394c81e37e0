/* A model whose every scenario goes past one limit. */
#include <anyorder.h>

#include <stdio.h>
#include <string.h>

enum { MIB = 1 << 20 };

static char bulk[64 * MIB + 1];

typedef void handler(ao_node *node, const ao_message *message);

static void flood(ao_node *node, const ao_message *message) {
    (void)message;
    ao_send(node, "a", "Go", NULL, 0);
    ao_send(node, "a", "Go", NULL, 0);
}

static void flood_of_bulk(ao_node *node, const ao_message *message) {
    (void)message;
    for (int count = 0; count < 100000; count++) ao_send(node, "a", "Go", bulk, MIB);
}

static void flood_in_one_handler(ao_node *node, const ao_message *message) {
    (void)message;
    for (int count = 0; count < 100 * MIB / 10; count++) ao_send(node, "a", "Go", NULL, 0);
}

static void echo(ao_node *node, const ao_message *message) {
    ao_send(node, "a", message->type, NULL, 0);
}

static void rearm(ao_node *node, const ao_message *message) {
    ao_timer_set(node, message->type, .after_us = 0);
}

static void rearm_far_ahead(ao_node *node, const ao_message *message) {
    ao_timer_set(node, message->type, .after_us = INT64_MAX);
}

static void rearm_twice(ao_node *node, const ao_message *message) {
    ao_timer_set(node, message->type, .after_us = 1, .periodic = true);
    ao_timer_set(node, message->type, .after_us = 1);
}

static void send_for_ever(ao_node *node, const ao_message *message) {
    for (;;) ao_send(node, "a", message->type, NULL, 0);
}

static void fill_store(ao_node *node, const ao_message *message) {
    (void)message;
    for (int count = 0; count < 100000; count++) {
        char key[20];
        snprintf(key, sizeof key, "%d", count);
        ao_store_put(node, key, bulk, MIB);
    }
}

static void take_too_much_heap(ao_node *node, const ao_message *message) {
    (void)message;
    ao_resize(node, NULL, (size_t)5000 * MIB);
}

static void send_too_much(ao_node *node, const ao_message *message) {
    ao_send(node, "a", message->type, bulk, sizeof bulk);
}

static void use_long_name(ao_node *node, const ao_message *message) {
    (void)message;
    ao_send(node, "a", memset(bulk, 'x', 201), NULL, 0);
}

static void use_many_names(ao_node *node, const ao_message *message) {
    (void)message;
    for (int count = 0; count <= 1000000; count++) {
        char name[20];
        snprintf(name, sizeof name, "%d", count);
        ao_monotone(node, name, 0);
    }
}

static void nest_fields(ao_node *node, ao_fields *out) {
    (void)node;
    for (int depth = 0; depth < 100000; depth++) ao_field_open(out, "inner", AO_MAP);
    for (int depth = 0; depth < 100000; depth++) ao_field_close(out);
}

static void with_deep_fields(ao_world *world) {
    ao_add_node(world, "deep", .fields = nest_fields);
}

static void with_many_nodes(ao_world *world) {
    for (int count = 0; count < 10000; count++) {
        char name[20];
        snprintf(name, sizeof name, "%d", count);
        ao_add_node(world, name);
    }
}

static void with_large_state(ao_world *world) {
    ao_add_node(world, "large", .state_size = (size_t)1024 * MIB + 1);
}

static void with_many_sometimes(ao_world *world) {
    for (int count = 0; count < 5000; count++) {
        char name[20];
        snprintf(name, sizeof name, "%d", count);
        ao_sometimes(world, name);
    }
}

static void with_late_command(ao_world *world) {
    ao_command(world, "a", "Go", AO_SECONDS(1000000000) + 1, "{}");
}

static void with_handler(ao_world *world) {
    ao_on(ao_find("a"), "*", *(handler **)ao_user());
    ao_command(world, "a", "Go", 0, "{}");
}

static void setup(ao_world *world) {
    ao_add_node(world, "a");
}

/* clang-format off */
#define HANDLING(function) {#function, .setup = with_handler, .user = &(handler *){function}}
#define SETTING_UP(function) {#function, .setup = (function)}
/* clang-format on */

static const ao_scenario scenarios[] = {HANDLING(flood),
                                        HANDLING(flood_of_bulk),
                                        HANDLING(flood_in_one_handler),
                                        HANDLING(echo),
                                        HANDLING(rearm),
                                        HANDLING(rearm_far_ahead),
                                        HANDLING(rearm_twice),
                                        HANDLING(send_for_ever),
                                        HANDLING(fill_store),
                                        HANDLING(take_too_much_heap),
                                        HANDLING(send_too_much),
                                        HANDLING(use_long_name),
                                        HANDLING(use_many_names),
                                        SETTING_UP(with_deep_fields),
                                        SETTING_UP(with_many_nodes),
                                        SETTING_UP(with_large_state),
                                        SETTING_UP(with_many_sometimes),
                                        SETTING_UP(with_late_command),
                                        {0}};

AO_MODEL("excess", .setup = setup, .scenarios = scenarios);
