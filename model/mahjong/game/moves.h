/* Phases and moves: which moves are legal, and which one a player picks. */
#ifndef MAHJONG_MOVES_H
#define MAHJONG_MOVES_H

#include "hand.h"

/* In the order of a round. Waiting lies between two rounds, and after the last. */
enum phase {
    PHASE_NONE,
    PHASE_LOADING,
    PHASE_DEALING,
    PHASE_EXCHANGING,
    PHASE_VOIDING,
    PHASE_PLAYING,
    PHASE_SETTLING,
    PHASE_WAITING,
    PHASE_CLOSED,
    PHASE_COUNT
};

enum action { LOADED, EXCHANGE, VOID, DISCARD, PUNG, KONG, WIN, PASS, ACTION_COUNT };

enum { EXCHANGE_SIZE = 3 };

/* What all players can see of a turn. */
struct prompt {
    uint8_t phase;
    uint8_t offered; /* a discard that the awaited player may claim, or NO_TILE */
    uint8_t tiles_left;
    uint8_t awaited; /* a bit for each player who has yet to move */
};

struct move {
    uint8_t player;
    uint8_t turn;
    uint8_t action;
    uint8_t suit;                 /* of VOID */
    uint8_t tiles[EXCHANGE_SIZE]; /* all three for EXCHANGE; the first for DISCARD, PUNG and KONG */
};

/* Depends on its arguments alone, so PS can make for an absent player the very move they would have. */
struct move move_choose(const struct prompt *prompt, const struct hand *hand);
/* A legal move that, in the playing phase, is not the chosen one if there is any other tile to throw. */
struct move move_careless(const struct prompt *prompt, const struct hand *hand);
bool move_is_legal(const struct move *move, const struct prompt *prompt, const struct hand *hand);

const char *phase_name(int phase);
const char *action_name(int action);

#endif
