/* PS, the play server, and the state of it that checks read. */
#ifndef MAHJONG_PS_H
#define MAHJONG_PS_H

#include "messages.h"
#include "runtime.h"

/* A destroyed room is remembered, to refuse a late CreateRoom and to answer clients that missed its end. */
enum room_state { ROOM_ABSENT, ROOM_OPEN, ROOM_DESTROYED };

struct room {
    enum room_state state;
    int32_t id;
    int32_t version;             /* of its snapshots */
    uint8_t unheard[MAX_ROUNDS]; /* the players who have not acknowledged each round's EndGame */
    struct table table;
};

struct ps {
    struct rules rules;
    struct room room; /* durable */
    int timed_turn;   /* the turn that the timer was set for */
    int64_t turn_ends_us;
    int64_t result_announced_us;
    struct frames frames;
};

void ps_add(ao_world *world, const struct rules *rules);

#endif
