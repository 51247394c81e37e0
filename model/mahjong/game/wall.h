/* Deals a round: four hands, and a wall of only a few tiles so that runs stay short. */
#ifndef MAHJONG_WALL_H
#define MAHJONG_WALL_H

#include "../rules.h"
#include "hand.h"

enum { WALL_SIZE = 4 };

struct wall {
    uint8_t tiles[WALL_SIZE];
    uint8_t size;
    uint8_t drawn;
};

/* The same workload, round and dealer always give the same deal, also after a crash. */
void wall_deal(ao_node *node, int round, int dealer, struct wall *wall, struct hand hands[PLAYERS]);

#endif
