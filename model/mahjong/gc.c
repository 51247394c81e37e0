/* GC routes each player's connection: to SCENE in the lobby, to MC at a table. */
#include "gc.h"

#include "messages.h"
#include "runtime.h"

/* A route only moves forward, so a late SuccessMatch cannot seat a player who has left. */
enum route { ROUTE_LOBBY, ROUTE_TABLE, ROUTE_LEFT };

struct gc {
    uint8_t routes[PLAYERS];
};

static void reroute(ao_node *node, const ao_message *message, enum route route) {
    struct gc *gc = ao_state(node);
    uint8_t *current = &gc->routes[AO_PAYLOAD(message, struct room_news).player - 1];
    if (route > *current) {
        *current = route;
        record_save(node, gc, sizeof *gc);
    }
    pass_on(node, "GS", message);
}

static void on_success_match(ao_node *node, const ao_message *message) {
    reroute(node, message, ROUTE_TABLE);
}

static void on_left(ao_node *node, const ao_message *message) {
    reroute(node, message, ROUTE_LEFT);
}

static void on_move(ao_node *node, const ao_message *message) {
    const struct gc *gc = ao_state(node);
    if (gc->routes[AO_PAYLOAD(message, struct move).player - 1] == ROUTE_TABLE) pass_on(node, "MC", message);
}

static void start(ao_node *node) {
    record_load(node, ao_state(node), sizeof(struct gc));
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const names[] = {"lobby", "table", "left"};
    const struct gc *gc = ao_state(node);
    ao_field_open(out, "routes", AO_MAP);
    for (int player = 1; player <= PLAYERS; player++)
        ao_field_text(out, player_key(player), names[gc->routes[player - 1]]);
    ao_field_close(out);
}

void gc_add(ao_world *world) {
    ao_node *node = ao_add_node(world, "GC", .process = "gateway", .state_size = sizeof(struct gc),
                                .start = start, .fields = fields);
    ao_on(node, "SuccessMatch", on_success_match, .describe = describe_room_news);
    ao_on(node, "Left", on_left, .describe = describe_room_news);
    ao_on(node, "Move", on_move, .describe = describe_move);
    relay(node, "Login", "SCENE", describe_request);
    relay(node, "Join", "SCENE", describe_join);
    relay(node, "JoinResult", "GS", describe_join);
    relay(node, "PullState", "MC", describe_request);
    relay(node, "EndGameAck", "MC", describe_round_receipt);
    relay(node, "Leave", "MC", describe_request);
}
