/* Merges what reaches a client by four paths, in any order, into one view.
 *
 * Each part of the view has one kind of message that may write it, or else a version that decides. */
#include "client.h"

#include <string.h>

void client_success_match(ao_node *node, struct client *client, const ao_message *message) {
    if (client->view.version > 0) ao_reached("a snapshot overtakes SuccessMatch");
    if (planted(&client->rules, BUG_MATCH_OVERWRITES_STATUS)) client->view.prompt.phase = PHASE_LOADING;
    if (client->profile.room) return;
    client->profile.room = AO_PAYLOAD(message, struct room_news).room;
    client_save(node, client);
    retry_postpone(client);
}

static int64_t countdown_end_us(const struct snapshot *snapshot) {
    return snapshot->countdown_us ? ao_now() + snapshot->countdown_us : 0;
}

/* Time in transit makes a countdown look longer than it is, so within a turn the earliest end is truest. */
static void take_countdown(struct view *view, const struct snapshot *snapshot) {
    int64_t ends_us = countdown_end_us(snapshot);
    if (snapshot->turn != view->turn || ends_us < view->countdown_ends_us) view->countdown_ends_us = ends_us;
}

static void take_snapshot(struct client *client, const struct seat_sync *sync) {
    struct view *view = &client->view;
    const struct snapshot *snapshot = &sync->snapshot;
    bool enters_waiting = snapshot->prompt.phase == PHASE_WAITING && snapshot->turn != view->turn;
    if (enters_waiting && planted(&client->rules, BUG_SYNC_CLEARS_RESULT))
        client->profile.results[snapshot->round - 1] = (struct shown_result){0};

    take_countdown(view, snapshot);
    view->version = snapshot->version;
    view->prompt = snapshot->prompt;
    view->round = snapshot->round;
    view->turn = snapshot->turn;
    view->hand = sync->hand;
    if (snapshot->timed_out.present) view->timed_out = snapshot->timed_out.value;
    players_merge(&view->players, &snapshot->players);
}

void client_sync(ao_node *node, struct client *client, const ao_message *message) {
    const struct seat_sync *sync = &AO_PAYLOAD(message, struct seat_sync);
    struct view *view = &client->view;
    if (planted(&client->rules, BUG_STALE_ROUND)) {
        view->round = sync->snapshot.round;
        view->hand = sync->hand;
    }
    if (sync->snapshot.version <= view->version) {
        if (sync->snapshot.version < view->version) ao_reached("a snapshot is overtaken by a newer one");
        if (planted(&client->rules, BUG_COUNTDOWN_REBOUNDS))
            view->countdown_ends_us = countdown_end_us(&sync->snapshot);
        return;
    }
    take_snapshot(client, sync);
    request_move(node, client);
    retry_postpone(client);
}

/* The result is saved before it pops up: a crash between the two costs an animation, never repeats it. */
void client_end_game(ao_node *node, struct client *client, const ao_message *message) {
    const struct result *result = &AO_PAYLOAD(message, struct end_game).result;
    struct shown_result *shown = &client->profile.results[result->round - 1];
    bool is_new = !shown->is_known;
    if (is_new) {
        *shown = (struct shown_result){true, result->winner, screen_score(client, result)};
        client_save(node, client);
    }
    if (is_new || planted(&client->rules, BUG_DOUBLE_POPUP))
        screen_pop_up_result(node, client, result->round);
    struct round_receipt receipt = {client->player, result->round};
    ao_send(node, "GS", "EndGameAck", &receipt, sizeof receipt);
}

void client_pull_result(ao_node *node, struct client *client, const ao_message *message) {
    (void)node;
    const struct players *players = &AO_PAYLOAD(message, struct room_news).players;
    client->connection = ONLINE;
    if (planted(&client->rules, BUG_PULL_OVERWRITES_PLAYERS))
        client->view.players = *players;
    else
        players_merge(&client->view.players, players);
}

void client_left(ao_node *node, struct client *client, const ao_message *message) {
    (void)message;
    client->profile.has_left = true;
    client_save(node, client);
}

static void take_wallet(ao_node *node, struct client *client, const struct wallet *wallet) {
    struct wallet *known = &client->profile.wallet;
    if (wallet->version > known->version) *known = *wallet;
    client_save(node, client);
    ao_send(node, "GS", "BalanceAck", known, sizeof *known);
}

void client_balance(ao_node *node, struct client *client, const ao_message *message) {
    take_wallet(node, client, &AO_PAYLOAD(message, struct wallet));
}

void client_recharge_result(ao_node *node, struct client *client, const ao_message *message) {
    const struct recharge_result *result = &AO_PAYLOAD(message, struct recharge_result);
    struct recharge *open = &client->profile.recharge;
    if (strcmp(open->serial, result->recharge.serial) == 0) open->amount = 0;
    take_wallet(node, client, &result->wallet);
}
