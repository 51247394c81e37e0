/* Tiles and hands of Sichuan mahjong: three suits of nine ranks, four copies of each, no honours. */
#ifndef MAHJONG_HAND_H
#define MAHJONG_HAND_H

#include <stdbool.h>
#include <stdint.h>

/* A tile is 1-9, 11-19 or 21-29. The gaps keep a run from crossing into the next suit. */
enum { NO_TILE = 0, TILE_LIMIT = 30, SUITS = 3, RANKS = 9, COPIES = 4, HAND_SIZE = 13, MAX_MELDS = 4 };

enum pattern { ALL_PUNGS = 1, PURE_SUIT = 2, SEVEN_PAIRS = 4 };

struct hand {
    uint8_t counts[TILE_LIMIT]; /* the concealed tiles */
    uint8_t melds[MAX_MELDS];   /* the tile of each pung or kong on the table, then NO_TILE */
    uint8_t kongs;
    uint8_t void_suit; /* a winning hand holds none of it; 0 until chosen */
};

/* Such as "123m 55p [7s]", where brackets hold the melds. */
struct hand_text {
    char text[48];
};

static inline int tile_of(int suit, int rank) {
    return (suit - 1) * 10 + rank;
}

static inline int suit_of(int tile) {
    return tile / 10 + 1;
}

int hand_count_suit(const struct hand *hand, int suit);
bool hand_is_complete(const struct hand *hand);
bool hand_wins_with(const struct hand *hand, int tile);
bool hand_can_meld(const struct hand *hand, int tile, int copies_held);
void hand_meld(struct hand *hand, int tile, int size);
unsigned hand_patterns(const struct hand *hand); /* of a complete hand */

void hand_write(const struct hand *hand, struct hand_text *out);
void tiles_write(const uint8_t *tiles, int count, struct hand_text *out);
const char *suit_name(int suit);

#endif
