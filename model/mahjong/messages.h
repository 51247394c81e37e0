/* The payloads that the roles send each other, and how traces show them. None has padding, so that equal
 * messages are equal bytes under every compiler. */
#ifndef MAHJONG_MESSAGES_H
#define MAHJONG_MESSAGES_H

#include "game/table.h"

/* Login, Join (from a client), Match, PullState, Leave */
struct request {
    int32_t player;
};

/* Join (from GS), JoinResult */
struct join {
    int32_t player;
    int32_t attempt; /* a refusal unfreezes the stake of this attempt, never of a later one */
    int32_t admitted;
};

/* SuccessMatch, Left, PullResult, and with no player: RoomAllocated, CreateRoom, RoomCreated, AbandonRoom,
 * GameOver, DestroyRoom, RoomDestroyed */
struct room_news {
    int32_t room;
    int32_t player;
    struct players players; /* version 0 if the sender has nothing to say of them */
};

/* A field that a snapshot may leave out. The client then keeps what it has. */
struct optional {
    uint8_t present;
    uint8_t value;
};

struct snapshot {
    int32_t version;
    int32_t countdown_us; /* 0 if the turn has no limit */
    struct players players;
    struct prompt prompt;
    struct optional timed_out;
    uint8_t round;
    uint8_t turn;
};

/* SyncGameState from PS. MC passes on to each recipient only that player's hand. */
struct table_sync {
    uint32_t recipients;
    struct snapshot snapshot;
    struct hand hands[PLAYERS];
};

/* SyncGameState from MC */
struct seat_sync {
    struct snapshot snapshot;
    struct hand hand;
};

/* EndGame */
struct end_game {
    uint32_t recipients;
    struct result result;
};

/* GameResult */
struct game_result {
    struct result result;
    struct players players;
};

/* EndGameAck, and with no player, ResultAck */
struct round_receipt {
    int32_t player;
    int32_t round;
};

/* TakeOut, Settle, Refund, SettleAck */
struct settlement {
    int32_t key; /* the round, then the player: 21 is round 2 of player 1 */
    int32_t player;
    int32_t released;
    int32_t change;
};

/* Balance, BalanceAck. The amounts are absolute, so a repeat does no harm. */
struct wallet {
    int32_t player;
    int32_t version;
    int32_t balance;
    int32_t frozen;
};

/* Recharge */
struct recharge {
    int32_t player;
    int32_t amount;
    char serial[16];
};

/* RechargeResult */
struct recharge_result {
    struct recharge recharge;
    struct wallet wallet;
};

const char *client_name(int player);

struct settlement settlement_of(const struct result *result, int player);

/* Keeps whichever of the two is newer. */
void players_merge(struct players *known, const struct players *heard);

typedef void describer(const ao_message *message, ao_fields *out);

/* Sends the message on as it is. */
void pass_on(ao_node *node, const char *to, const ao_message *message);
/* In set-up: makes the node do that with every message of a type. */
void relay(ao_node *node, const char *type, const char *to, describer *describe);

describer describe_request, describe_join, describe_room_news, describe_move, describe_table_sync,
    describe_seat_sync, describe_end_game, describe_game_result, describe_round_receipt, describe_settlement,
    describe_wallet, describe_recharge, describe_recharge_result;

void field_hand(ao_fields *out, const char *name, const struct hand *hand);
void field_player(ao_fields *out, const char *name, int player); /* nobody is null */
void field_player_set(ao_fields *out, const char *name, unsigned bits);
void field_players(ao_fields *out, const struct players *players);
const char *player_key(int player); /* "1" to "4", for maps by player */

#endif
