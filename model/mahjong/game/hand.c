/* Detects winning hands and their patterns, and writes hands as short text. */
#include "hand.h"

#include <string.h>

static const char suit_letters[] = "?mps";

int hand_count_suit(const struct hand *hand, int suit) {
    int total = 0;
    for (int rank = 1; rank <= RANKS; rank++) total += hand->counts[tile_of(suit, rank)];
    return total;
}

/* Three equal runs are also three pungs, so the lowest tile starts as many runs as pungs leave over. */
static bool splits_into_sets(const struct hand *hand, int pair) {
    int ending = 0;
    int passing = 0;
    for (int tile = 1; tile < TILE_LIMIT; tile++) {
        int spare = hand->counts[tile] - (tile == pair ? 2 : 0) - ending - passing;
        if (spare < 0) return false;
        ending = passing;
        passing = spare % 3;
    }
    return ending == 0 && passing == 0;
}

static bool is_seven_pairs(const struct hand *hand) {
    int pairs = 0;
    for (int tile = 1; tile < TILE_LIMIT; tile++) pairs += hand->counts[tile] / 2;
    return pairs == 7;
}

bool hand_is_complete(const struct hand *hand) {
    if (hand->void_suit && hand_count_suit(hand, hand->void_suit) > 0) return false;
    for (int pair = 1; pair < TILE_LIMIT; pair++)
        if (hand->counts[pair] >= 2 && splits_into_sets(hand, pair)) return true;
    return is_seven_pairs(hand);
}

bool hand_wins_with(const struct hand *hand, int tile) {
    if (suit_of(tile) == hand->void_suit) return false;
    struct hand larger = *hand;
    larger.counts[tile]++;
    return hand_is_complete(&larger);
}

bool hand_can_meld(const struct hand *hand, int tile, int copies_held) {
    return hand->counts[tile] >= copies_held && suit_of(tile) != hand->void_suit;
}

void hand_meld(struct hand *hand, int tile, int size) {
    uint8_t *free_place = memchr(hand->melds, NO_TILE, MAX_MELDS);
    if (!free_place) return;
    *free_place = (uint8_t)tile;
    hand->counts[tile] -= size;
    hand->kongs += size == COPIES;
}

unsigned hand_patterns(const struct hand *hand) {
    unsigned suits = 0;
    int pairs = 0;
    int others = 0;
    for (int tile = 1; tile < TILE_LIMIT; tile++) {
        int count = hand->counts[tile];
        if (count > 0) suits |= 1U << suit_of(tile);
        pairs += count == 2;
        others += count == 1 || count == COPIES;
    }
    for (int meld = 0; meld < MAX_MELDS && hand->melds[meld]; meld++)
        suits |= 1U << suit_of(hand->melds[meld]);

    unsigned patterns = (suits & (suits - 1)) == 0 ? PURE_SUIT : 0;
    if (is_seven_pairs(hand)) patterns |= SEVEN_PAIRS;
    if (pairs == 1 && others == 0) patterns |= ALL_PUNGS;
    return patterns;
}

static char *write_suit(char *end, const struct hand *hand, int suit) {
    const char *start = end;
    for (int rank = 1; rank <= RANKS; rank++)
        for (int copy = hand->counts[tile_of(suit, rank)]; copy > 0; copy--) *end++ = (char)('0' + rank);
    if (end == start) return end;
    *end++ = suit_letters[suit];
    *end++ = ' ';
    return end;
}

void hand_write(const struct hand *hand, struct hand_text *out) {
    char *end = out->text;
    for (int suit = 1; suit <= SUITS; suit++) end = write_suit(end, hand, suit);
    for (int meld = 0; meld < MAX_MELDS && hand->melds[meld]; meld++) {
        int tile = hand->melds[meld];
        const char text[] = {'[', (char)('0' + tile % 10), suit_letters[suit_of(tile)], ']', ' '};
        memcpy(end, text, sizeof text);
        end += sizeof text;
    }
    if (end > out->text) end--;
    *end = '\0';
}

void tiles_write(const uint8_t *tiles, int count, struct hand_text *out) {
    struct hand hand = {0};
    for (int index = 0; index < count; index++) hand.counts[tiles[index]]++;
    hand_write(&hand, out);
}

const char *suit_name(int suit) {
    static const char *const names[SUITS + 1] = {NULL, "m", "p", "s"};
    return names[suit];
}
