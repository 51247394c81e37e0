/* The players' strategy, and the test that PS puts every move to. */
#include "moves.h"

#include <limits.h>

static struct move with_tile(enum action action, int tile) {
    return (struct move){.action = action, .tiles = {(uint8_t)tile}};
}

static int shortest_suit(const struct hand *hand, int at_least) {
    int shortest = 1;
    int fewest = INT_MAX;
    for (int suit = 1; suit <= SUITS; suit++) {
        int count = hand_count_suit(hand, suit);
        if (count < at_least || count >= fewest) continue;
        shortest = suit;
        fewest = count;
    }
    return shortest;
}

static struct move choose_exchange(const struct hand *hand) {
    struct move move = {.action = EXCHANGE};
    int suit = shortest_suit(hand, EXCHANGE_SIZE);
    int taken = 0;
    for (int tile = tile_of(suit, 1); tile <= tile_of(suit, RANKS); tile++)
        for (int copy = 0; copy < hand->counts[tile] && taken < EXCHANGE_SIZE; copy++)
            move.tiles[taken++] = (uint8_t)tile;
    return move;
}

static int usefulness(const struct hand *hand, int tile) {
    if (suit_of(tile) == hand->void_suit) return 0;
    int above = tile + 1 < TILE_LIMIT ? hand->counts[tile + 1] : 0;
    return 2 * hand->counts[tile] + (hand->counts[tile - 1] > 0) + (above > 0);
}

/* NO_TILE if the hand holds nothing but `except`. */
static int least_useful(const struct hand *hand, int except) {
    int worst = NO_TILE;
    int lowest = INT_MAX;
    for (int tile = 1; tile < TILE_LIMIT; tile++) {
        if (hand->counts[tile] == 0 || tile == except) continue;
        int value = usefulness(hand, tile);
        if (value >= lowest) continue;
        worst = tile;
        lowest = value;
    }
    return worst;
}

/* A kong draws a replacement, so it needs a tile in the wall. */
static bool can_kong(const struct prompt *prompt, const struct hand *hand, int tile) {
    return prompt->tiles_left > 0 && hand_can_meld(hand, tile, prompt->offered ? COPIES - 1 : COPIES);
}

static struct move choose_claim(const struct prompt *prompt, const struct hand *hand) {
    int tile = prompt->offered;
    if (hand_wins_with(hand, tile)) return with_tile(WIN, NO_TILE);
    if (can_kong(prompt, hand, tile)) return with_tile(KONG, tile);
    if (hand_can_meld(hand, tile, 2)) return with_tile(PUNG, tile);
    return with_tile(PASS, NO_TILE);
}

static struct move choose_play(const struct prompt *prompt, const struct hand *hand) {
    if (hand_is_complete(hand)) return with_tile(WIN, NO_TILE);
    for (int tile = 1; tile < TILE_LIMIT; tile++)
        if (can_kong(prompt, hand, tile)) return with_tile(KONG, tile);
    return with_tile(DISCARD, least_useful(hand, NO_TILE));
}

struct move move_choose(const struct prompt *prompt, const struct hand *hand) {
    switch (prompt->phase) {
    case PHASE_EXCHANGING: return choose_exchange(hand);
    case PHASE_VOIDING: return (struct move){.action = VOID, .suit = (uint8_t)shortest_suit(hand, 0)};
    case PHASE_PLAYING: return prompt->offered ? choose_claim(prompt, hand) : choose_play(prompt, hand);
    default: return with_tile(LOADED, NO_TILE);
    }
}

struct move move_careless(const struct prompt *prompt, const struct hand *hand) {
    struct move chosen = move_choose(prompt, hand);
    if (prompt->phase != PHASE_PLAYING) return chosen;
    if (prompt->offered) return with_tile(PASS, NO_TILE);
    int other = least_useful(hand, chosen.tiles[0]);
    return other ? with_tile(DISCARD, other) : chosen;
}

static bool is_legal_exchange(const struct move *move, const struct hand *hand) {
    struct hand rest = *hand;
    for (int index = 0; index < EXCHANGE_SIZE; index++) {
        int tile = move->tiles[index];
        if (rest.counts[tile] == 0 || suit_of(tile) != suit_of(move->tiles[0])) return false;
        rest.counts[tile]--;
    }
    return true;
}

static bool is_legal_play(const struct move *move, const struct prompt *prompt, const struct hand *hand) {
    int tile = move->tiles[0];
    int offered = prompt->offered;
    switch (move->action) {
    case DISCARD: return !offered && hand->counts[tile] > 0;
    case PUNG: return offered && tile == offered && hand_can_meld(hand, tile, 2);
    case KONG: return (!offered || tile == offered) && can_kong(prompt, hand, tile);
    case WIN: return offered ? hand_wins_with(hand, offered) : hand_is_complete(hand);
    case PASS: return offered != NO_TILE;
    default: return false;
    }
}

bool move_is_legal(const struct move *move, const struct prompt *prompt, const struct hand *hand) {
    switch (prompt->phase) {
    case PHASE_LOADING: return move->action == LOADED;
    case PHASE_EXCHANGING: return move->action == EXCHANGE && is_legal_exchange(move, hand);
    case PHASE_VOIDING: return move->action == VOID && move->suit >= 1 && move->suit <= SUITS;
    case PHASE_PLAYING: return is_legal_play(move, prompt, hand);
    default: return false;
    }
}

const char *phase_name(int phase) {
    static const char *const names[PHASE_COUNT] = {"none",    "loading",  "dealing", "exchanging", "voiding",
                                                   "playing", "settling", "waiting", "closed"};
    return names[phase];
}

const char *action_name(int action) {
    static const char *const names[ACTION_COUNT] = {"loaded", "exchange", "void", "discard",
                                                    "pung",   "kong",     "win",  "pass"};
    return names[action];
}
