/* Builds, relays and describes messages. */
#include "messages.h"

const char *client_name(int player) {
    static const char *const names[PLAYERS] = {"CLIENT1", "CLIENT2", "CLIENT3", "CLIENT4"};
    return names[player - 1];
}

const char *player_key(int player) {
    static const char *const keys[PLAYERS] = {"1", "2", "3", "4"};
    return keys[player - 1];
}

struct settlement settlement_of(const struct result *result, int player) {
    return (struct settlement){.key = result->round * 10 + player,
                               .player = player,
                               .released = result->released,
                               .change = result->changes[player - 1]};
}

void players_merge(struct players *known, const struct players *heard) {
    if (heard->version > known->version) *known = *heard;
}

void pass_on(ao_node *node, const char *to, const ao_message *message) {
    ao_send(node, to, message->type, message->payload, message->size);
}

static void on_relayed(ao_node *node, const ao_message *message) {
    pass_on(node, ao_user(), message);
}

void relay(ao_node *node, const char *type, const char *to, describer *describe) {
    ao_on(node, type, on_relayed, .describe = describe, .user = (void *)to);
}

/* ---- Fields that several roles show ---- */

void field_hand(ao_fields *out, const char *name, const struct hand *hand) {
    struct hand_text text;
    hand_write(hand, &text);
    ao_field_text(out, name, text.text);
}

void field_player(ao_fields *out, const char *name, int player) {
    if (player)
        ao_field_int(out, name, player);
    else
        ao_field_text(out, name, NULL);
}

void field_player_set(ao_fields *out, const char *name, unsigned bits) {
    char digits[PLAYERS + 1] = {0};
    int count = 0;
    for (int player = 1; player <= PLAYERS; player++)
        if (bits & player_bit(player)) digits[count++] = (char)('0' + player);
    ao_field_text(out, name, digits);
}

void field_players(ao_fields *out, const struct players *players) {
    ao_field_open(out, "players", AO_MAP);
    ao_field_varies(out); /* a Leave counts as a change only if it comes before the room closes */
    ao_field_int(out, "version", players->version);
    ao_field_open(out, "scores", AO_LIST);
    for (int seat = 0; seat < PLAYERS; seat++) ao_field_int(out, NULL, players->scores[seat]);
    ao_field_close(out);
    field_player_set(out, "left", players->left);
    ao_field_close(out);
}

/* ---- Payloads ---- */

void describe_request(const ao_message *message, ao_fields *out) {
    ao_field_int(out, "player", AO_PAYLOAD(message, struct request).player);
}

void describe_join(const ao_message *message, ao_fields *out) {
    const struct join *join = &AO_PAYLOAD(message, struct join);
    ao_field_int(out, "player", join->player);
    ao_field_int(out, "attempt", join->attempt);
    if (join->admitted) ao_field_int(out, "admitted", join->admitted);
}

void describe_room_news(const ao_message *message, ao_fields *out) {
    const struct room_news *news = &AO_PAYLOAD(message, struct room_news);
    ao_field_int(out, "room", news->room);
    if (news->player) ao_field_int(out, "player", news->player);
    if (news->players.version) ao_field_int(out, "players_version", news->players.version);
}

void describe_move(const ao_message *message, ao_fields *out) {
    const struct move *move = &AO_PAYLOAD(message, struct move);
    ao_field_int(out, "player", move->player);
    ao_field_int(out, "turn", move->turn);
    ao_field_text(out, "action", action_name(move->action));
    if (move->suit) ao_field_text(out, "suit", suit_name(move->suit));
    if (!move->tiles[0]) return;
    struct hand_text tiles;
    tiles_write(move->tiles, EXCHANGE_SIZE, &tiles);
    ao_field_text(out, "tiles", tiles.text);
}

static void describe_snapshot(const struct snapshot *snapshot, ao_fields *out) {
    ao_field_int(out, "version", snapshot->version);
    ao_field_int(out, "round", snapshot->round);
    ao_field_text(out, "phase", phase_name(snapshot->prompt.phase));
    if (snapshot->timed_out.value) ao_field_int(out, "timed_out", snapshot->timed_out.value);
}

void describe_table_sync(const ao_message *message, ao_fields *out) {
    const struct table_sync *sync = &AO_PAYLOAD(message, struct table_sync);
    describe_snapshot(&sync->snapshot, out);
    if (sync->recipients != EVERYONE) field_player_set(out, "for", sync->recipients);
}

void describe_seat_sync(const ao_message *message, ao_fields *out) {
    describe_snapshot(&AO_PAYLOAD(message, struct seat_sync).snapshot, out);
}

static void describe_result(const struct result *result, ao_fields *out) {
    static const char *const endings[] = {"draw", "on a discard", "self-drawn", "heavenly", "refund"};
    ao_field_int(out, "round", result->round);
    ao_field_text(out, "ending", endings[result->ending]);
    if (!result->winner) return;
    ao_field_int(out, "winner", result->winner);
    ao_field_int(out, "points", result->points);
    field_hand(out, "hand", &result->hand);
}

void describe_end_game(const ao_message *message, ao_fields *out) {
    describe_result(&AO_PAYLOAD(message, struct end_game).result, out);
}

void describe_game_result(const ao_message *message, ao_fields *out) {
    describe_result(&AO_PAYLOAD(message, struct game_result).result, out);
}

void describe_round_receipt(const ao_message *message, ao_fields *out) {
    const struct round_receipt *receipt = &AO_PAYLOAD(message, struct round_receipt);
    if (receipt->player) ao_field_int(out, "player", receipt->player);
    ao_field_int(out, "round", receipt->round);
}

void describe_settlement(const ao_message *message, ao_fields *out) {
    const struct settlement *settlement = &AO_PAYLOAD(message, struct settlement);
    ao_field_int(out, "key", settlement->key);
    ao_field_int(out, "player", settlement->player);
    ao_field_int(out, "amount", settlement->released + settlement->change);
}

void describe_wallet(const ao_message *message, ao_fields *out) {
    const struct wallet *wallet = &AO_PAYLOAD(message, struct wallet);
    ao_field_int(out, "version", wallet->version);
    ao_field_int(out, "balance", wallet->balance);
}

void describe_recharge(const ao_message *message, ao_fields *out) {
    const struct recharge *recharge = &AO_PAYLOAD(message, struct recharge);
    ao_field_text(out, "serial", recharge->serial);
    ao_field_int(out, "amount", recharge->amount);
}

void describe_recharge_result(const ao_message *message, ao_fields *out) {
    const struct recharge_result *result = &AO_PAYLOAD(message, struct recharge_result);
    ao_field_text(out, "serial", result->recharge.serial);
    ao_field_int(out, "balance", result->wallet.balance);
}
