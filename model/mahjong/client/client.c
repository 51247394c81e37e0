/* A client's event loop: it hands each input to its handler, then redraws and minds the retries. */
#include "client.h"

#include "../runtime.h"

#include <string.h>

struct input {
    const char *type;
    client_handler *handle;
    describer *describe;
    bool (*ready)(ao_node *node, const ao_message *command);
    bool optional;
};

/* Leave and Reconnect name the phase in which the player does so. A later one will do if it was missed. */
static bool has_seen_phase(ao_node *node, const ao_message *command) {
    const struct client *client = ao_state(node);
    if (client->connection == OFFLINE || client->view.version == 0) return false;
    const char *wanted = ao_argument_text(command, "phase");
    for (int phase = client->view.prompt.phase; phase >= PHASE_NONE; phase--)
        if (strcmp(phase_name(phase), wanted) == 0) return true;
    return false;
}

static bool has_no_open_recharge(ao_node *node, const ao_message *command) {
    (void)command;
    const struct client *client = ao_state(node);
    return client->profile.recharge.amount == 0;
}

static const struct input inputs[] = {
    /* Commands. A purchase may wait for a recharge, and a settlement for a login: neither is optional. */
    {.type = "Join", .handle = client_join},
    {.type = "Login", .handle = client_login},
    {.type = "Recharge", .handle = client_recharge, .ready = has_no_open_recharge},
    {.type = "Leave", .handle = client_leave, .ready = has_seen_phase, .optional = true},
    {.type = "Reconnect", .handle = client_reconnect, .ready = has_seen_phase, .optional = true},
    /* Timers */
    {.type = "Retry", .handle = client_retry},
    {.type = "Online", .handle = client_login},
    /* Messages */
    {.type = "SuccessMatch", .handle = client_success_match, .describe = describe_room_news},
    {.type = "SyncGameState", .handle = client_sync, .describe = describe_seat_sync},
    {.type = "EndGame", .handle = client_end_game, .describe = describe_end_game},
    {.type = "PullResult", .handle = client_pull_result, .describe = describe_room_news},
    {.type = "Left", .handle = client_left, .describe = describe_room_news},
    {.type = "Balance", .handle = client_balance, .describe = describe_wallet},
    {.type = "RechargeResult", .handle = client_recharge_result, .describe = describe_recharge_result},
};

static void dispatch(ao_node *node, const ao_message *message) {
    struct client *client = ao_state(node);
    const struct input *input = ao_user();
    if (message->from && client->connection == OFFLINE) return;
    input->handle(node, client, message);
    screen_draw(client);
    retry_update(node, client);
}

static void start(ao_node *node) {
    struct client *client = ao_state(node);
    record_load(node, &client->profile, sizeof client->profile);
    request_login(node, client);
    screen_draw(client);
    retry_update(node, client);
}

static void field_results(ao_fields *out, const struct shown_result results[MAX_ROUNDS]) {
    ao_field_open(out, "winners", AO_LIST);
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (results[round].is_known) field_player(out, NULL, results[round].winner);
    ao_field_close(out);
    ao_field_open(out, "points", AO_LIST);
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (results[round].is_known) ao_field_int(out, NULL, results[round].points);
    ao_field_close(out);
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const connections[] = {"offline", "logging in", "online"};
    const struct client *client = ao_state(node);
    const struct view *view = &client->view;
    ao_field_text(out, "connection", connections[client->connection]);
    ao_field_int(out, "room", client->profile.room);
    ao_field_text(out, "phase", phase_name(view->prompt.phase));
    ao_field_int(out, "round", view->round);
    field_hand(out, "hand", &view->hand);
    ao_field_int(out, "countdown_ends_ms", view->countdown_ends_us / AO_MS(1));
    field_player(out, "timed_out", view->timed_out);
    field_players(out, &view->players);
    field_results(out, client->profile.results);
    ao_field_int(out, "balance", client->profile.wallet.balance);
    screen_fields(&client->screen, out);
}

void client_add(ao_world *world, const struct rules *rules, int player) {
    struct client initial = {.rules = *rules, .player = player};
    ao_node *node = ao_add_node(world, client_name(player), .state_size = sizeof initial,
                                .initial_state = &initial, .start = start, .fields = fields);
    for (const struct input *input = inputs; input < inputs + sizeof inputs / sizeof inputs[0]; input++)
        ao_on(node, input->type, dispatch, .ready = input->ready, .optional = input->optional,
              .describe = input->describe, .user = (void *)input);
}
