/* The game's state machine. It sends and stores nothing: PS drives it, and publishes what changed. */
#ifndef MAHJONG_TABLE_H
#define MAHJONG_TABLE_H

#include "../rules.h"
#include "moves.h"
#include "wall.h"

enum ending { ENDING_DRAW, ENDING_DISCARD, ENDING_SELF_DRAWN, ENDING_HEAVENLY, ENDING_REFUND };

struct result {
    uint8_t round; /* 0 while there is no result */
    uint8_t ending;
    uint8_t winner;
    uint8_t is_last;
    int32_t points;   /* what each payer owes the winner */
    int32_t released; /* of each player's frozen stake */
    int32_t changes[PLAYERS];
    struct hand hand; /* the winner's */
};

/* It reaches a client from both PS and SCENE, so it has a version of its own. */
struct players {
    int32_t version;
    int32_t scores[PLAYERS];
    uint32_t left; /* a bit for each player who is no longer at the table */
};

struct table {
    struct rules rules;
    struct prompt prompt;
    uint8_t round;
    uint8_t turn; /* rises with every new prompt, across rounds */
    uint8_t dealer;
    uint8_t active;    /* whose turn it is in the playing phase */
    uint8_t discarder; /* of the offered tile */
    uint8_t timed_out; /* the player whom the last turn waited for in vain, or 0 */
    uint8_t timeouts;
    uint8_t careless_moves;
    struct move moves[PLAYERS];
    struct wall wall;
    struct hand hands[PLAYERS];
    struct players players;
    struct result results[MAX_ROUNDS];
};

void table_open(struct table *table, const struct rules *rules, const struct players *players);
/* Ignores a move that is late, repeated or illegal. True if the move ended its turn. */
bool table_play(struct table *table, const struct move *move);
/* Ends the turn or the pause that is running, moving for whoever has not. */
void table_time_out(struct table *table);
void table_leave(struct table *table, int player);
/* Ends the game with a refund of the rounds that have no result. Only before the settling phase. */
void table_abandon(struct table *table);
void table_finish_settling(struct table *table);
void table_close(struct table *table);

/* How long the current turn or pause may last; 0 if it has no limit. */
int64_t table_time_limit_us(const struct table *table);

static inline const struct result *table_result(const struct table *table) {
    return &table->results[table->round - 1];
}

#endif
