/* SCENE, the lobby server, and the state of it that checks read. */
#ifndef MAHJONG_SCENE_H
#define MAHJONG_SCENE_H

#include "messages.h"
#include "runtime.h"

enum { MAX_RESENDS = 4, MAX_DEBTS = MAX_ROUNDS * PLAYERS };

/* A room's life. It only moves forward, whatever order the news comes in. */
enum stage { STAGE_ADMITTING, STAGE_CREATING, STAGE_OPEN, STAGE_DESTROYING, STAGE_CLOSED };

/* What one round owes one player. */
struct debt {
    struct settlement settlement; /* its key is 0 until the round has a result */
    bool is_refund;
    bool is_open; /* GS has not acknowledged it */
};

struct scene {
    struct rules rules;
    struct {
        enum stage stage;
        int32_t room;
        unsigned admitted;
        int32_t refused_attempts[PLAYERS]; /* the last of each player */
        struct players players;
        struct debt debts[MAX_DEBTS];
    } saved;
    uint8_t resends[MAX_DEBTS]; /* at MAX_RESENDS, the debt waits for its player to log in */
    bool is_overdue;
    struct frames frames;
};

void scene_add(ao_world *world, const struct rules *rules);

#endif
