/* What a client asks of the servers. It works out from its state what is unanswered, and asks that again. */
#include "client.h"

#include "../runtime.h"

#include <stdio.h>

#define MAX_PATIENCE_US (8 * RETRY_US)
#define OFFLINE_US AO_MS(50)

void client_save(ao_node *node, const struct client *client) {
    record_save(node, &client->profile, sizeof client->profile);
}

static void ask(ao_node *node, const struct client *client, const char *type) {
    struct request request = {client->player};
    if (client->connection != OFFLINE) ao_send(node, "GS", type, &request, sizeof request);
}

static void send_recharge(ao_node *node, const struct client *client) {
    if (client->connection != OFFLINE)
        ao_send(node, "GS", "Recharge", &client->profile.recharge, sizeof client->profile.recharge);
}

void request_move(ao_node *node, const struct client *client) {
    const struct view *view = &client->view;
    if (!(view->prompt.awaited & player_bit(client->player)) || client->profile.wants_to_leave) return;
    struct move move = move_choose(&view->prompt, &view->hand);
    move.player = (uint8_t)client->player;
    move.turn = view->turn;
    ao_send(node, "GS", "Move", &move, sizeof move);
}

/* ---- Retries ---- */

static bool awaits_match(const struct client *client) {
    return client->profile.wants_seat && !client->profile.room;
}

static bool awaits_snapshot(const struct client *client) {
    return client->profile.room && client->view.prompt.phase != PHASE_CLOSED;
}

static bool awaits_leaving(const struct client *client) {
    return client->profile.wants_to_leave && !client->profile.has_left;
}

static void ask_all_unanswered(ao_node *node, const struct client *client) {
    if (client->connection == LOGGING_IN) ask(node, client, "Login");
    if (awaits_match(client)) ask(node, client, "Join");
    if (awaits_snapshot(client)) ask(node, client, "PullState");
    if (awaits_leaving(client)) ask(node, client, "Leave");
    if (client->profile.recharge.amount) send_recharge(node, client);
}

void retry_postpone(struct client *client) {
    client->patience_us = RETRY_US;
    client->retry_at_us = ao_now() + RETRY_US;
}

void retry_update(ao_node *node, struct client *client) {
    bool is_needed = client->connection == LOGGING_IN || awaits_match(client) || awaits_snapshot(client) ||
                     awaits_leaving(client) || client->profile.recharge.amount;
    if (is_needed == client->retry_is_set) return;
    client->retry_is_set = is_needed;
    if (is_needed)
        ao_timer_set(node, "Retry", .after_us = client->retry_at_us - ao_now());
    else
        ao_timer_cancel(node, .name = "Retry");
}

/* The timer is not moved when the retry is postponed, so it may ring early. It is then set again. */
void client_retry(ao_node *node, struct client *client, const ao_message *timer) {
    (void)timer;
    client->retry_is_set = false;
    if (ao_now() < client->retry_at_us) return;
    if (client->patience_us < MAX_PATIENCE_US) client->patience_us *= 2;
    client->retry_at_us = ao_now() + client->patience_us;
    if (client->connection == OFFLINE) return;
    request_move(node, client);
    ask_all_unanswered(node, client);
}

void request_login(ao_node *node, struct client *client) {
    client->connection = LOGGING_IN;
    ask_all_unanswered(node, client);
    retry_postpone(client);
}

/* ---- The player's commands. Each is saved first, because nobody gives it again after a later crash. ---- */

void client_join(ao_node *node, struct client *client, const ao_message *command) {
    (void)command;
    client->profile.wants_seat = true;
    client_save(node, client);
    ask(node, client, "Join");
    retry_postpone(client);
}

void client_leave(ao_node *node, struct client *client, const ao_message *command) {
    (void)command;
    client->profile.wants_to_leave = true;
    client_save(node, client);
    ask(node, client, "Leave");
    retry_postpone(client);
}

void client_recharge(ao_node *node, struct client *client, const ao_message *command) {
    struct recharge *recharge = &client->profile.recharge;
    *recharge = (struct recharge){client->player, (int32_t)ao_argument_int(command, "amount"), ""};
    snprintf(recharge->serial, sizeof recharge->serial, "%s", ao_argument_text(command, "serial"));
    ao_token_issue(node, "recharge", 0, .text = recharge->serial, .amount = recharge->amount,
                   .payee = ao_name(node));
    client_save(node, client);
    send_recharge(node, client);
    retry_postpone(client);
}

void client_login(ao_node *node, struct client *client, const ao_message *command) {
    (void)command;
    request_login(node, client);
}

/* The connection drops for a moment. What is sent to the client meanwhile is lost. */
void client_reconnect(ao_node *node, struct client *client, const ao_message *command) {
    (void)command;
    client->connection = OFFLINE;
    ao_timer_set(node, "Online", .after_us = OFFLINE_US);
}
