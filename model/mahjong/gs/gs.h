/* GS, the server that holds the money: its state, and what its files share. */
#ifndef MAHJONG_GS_H
#define MAHJONG_GS_H

#include "../messages.h"
#include "../runtime.h"

enum seat { SEAT_NONE, SEAT_REQUESTED, SEAT_GRANTED, SEAT_LEFT };

struct account {
    struct wallet wallet;
    enum seat seat;
    int32_t attempt;         /* to join */
    uint64_t paid_keys;      /* a bit for each settlement key, by whichever channel it came */
    uint64_t taken_out_keys; /* those that came as a take-out */
    int32_t games_logged;
    bool is_refunded;
};

struct ledger {
    struct account accounts[PLAYERS];
    int32_t pot; /* losses booked, less wins booked: players are settled one by one */
    int32_t recharged;
    int32_t spent;
};

struct gs {
    struct rules rules;
    struct ledger ledger;                /* durable */
    int32_t heard_versions[PLAYERS];     /* of each wallet, as acknowledged by its client */
    struct recharge unrecorded[PLAYERS]; /* used by BUG_RECHARGE_TWICE alone */
    struct frames frames;
};

void gs_add(ao_world *world, const struct rules *rules);

static inline struct account *gs_account(struct gs *gs, int player) {
    return &gs->ledger.accounts[player - 1];
}

/* wallets.c */
void wallet_change(struct account *account, int balance_change, int frozen_change);
void gs_save(ao_node *node, const struct gs *gs);
/* After the commit: tells the client its wallet, and again until it answers. */
void wallet_push(ao_node *node, struct gs *gs, int player);
void wallets_watch(ao_node *node, struct gs *gs);
void wallets_add_handlers(ao_node *node);

/* seats.c */
/* Notes that the player got in. A match or a settlement proves that as well as the answer to the join. */
void seat_confirm(struct gs *gs, struct account *account);
void seats_add_handlers(ao_node *node);

/* settlements.c */
void settlements_add_handlers(ao_node *node);

#endif
