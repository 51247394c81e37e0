/* Plays rounds: load, deal, exchange three tiles, void a suit, draw and discard, win, score. */
#include "table.h"

#include <string.h>

#define PAUSE_US AO_MS(20) /* for the animation of the deal, and between rounds */

static int next_player(int player) {
    return player % PLAYERS + 1;
}

static void begin_turn(struct table *table, enum phase phase, unsigned awaited) {
    table->turn++;
    table->prompt = (struct prompt){
        .phase = phase, .tiles_left = table->wall.size - table->wall.drawn, .awaited = (uint8_t)awaited};
}

static void give_turn(struct table *table, int player) {
    table->active = (uint8_t)player;
    begin_turn(table, PHASE_PLAYING, player_bit(player));
}

static void clear_tiles(struct table *table) {
    memset(table->hands, 0, sizeof table->hands);
    memset(&table->wall, 0, sizeof table->wall);
}

/* ---- The end of a round ---- */

static struct result *end_round(struct table *table, enum ending ending) {
    struct result *result = &table->results[table->round - 1];
    *result = (struct result){.round = table->round,
                              .ending = ending,
                              .is_last = table->round == table->rules.rounds,
                              .released = STAKE};
    table->active = 0;
    begin_turn(table, PHASE_SETTLING, 0);
    return result;
}

static int score(const struct hand *hand, enum ending ending) {
    unsigned patterns = hand_patterns(hand);
    int doublings = hand->kongs + (ending == ENDING_SELF_DRAWN);
    if (patterns & ALL_PUNGS) doublings += 1;
    if (patterns & PURE_SUIT) doublings += 2;
    if (patterns & SEVEN_PAIRS) doublings += 2;
    if (ending == ENDING_HEAVENLY || doublings > MAX_DOUBLINGS) doublings = MAX_DOUBLINGS;
    return BASE_POINTS << doublings;
}

/* A win on a discard is paid by the discarder alone, any other by all three. */
static void win(struct table *table, int winner, enum ending ending) {
    struct result *result = end_round(table, ending);
    result->winner = (uint8_t)winner;
    result->hand = table->hands[winner - 1];
    result->points = score(&result->hand, ending);
    for (int payer = next_player(winner); payer != winner; payer = next_player(payer)) {
        if (ending == ENDING_DISCARD && payer != table->discarder) continue;
        result->changes[payer - 1] -= result->points;
        result->changes[winner - 1] += result->points;
    }
    for (int seat = 0; seat < PLAYERS; seat++) table->players.scores[seat] += result->changes[seat];
    table->players.version++;
    if (hand_patterns(&result->hand) & SEVEN_PAIRS) ao_reached("seven pairs win");
}

/* ---- Drawing, discarding and claiming ---- */

static void draw(struct table *table, int player) {
    if (table->wall.drawn == table->wall.size) {
        ao_reached("the wall runs out");
        end_round(table, ENDING_DRAW);
        return;
    }
    table->hands[player - 1].counts[table->wall.tiles[table->wall.drawn++]]++;
    give_turn(table, player);
}

/* A win comes before a meld, and of two wins the one nearer to the discarder. 0 if nobody can claim. */
static int find_claimant(const struct table *table, int tile) {
    int melder = 0;
    for (int player = next_player(table->discarder); player != table->discarder;
         player = next_player(player)) {
        if (hand_wins_with(&table->hands[player - 1], tile)) return player;
        if (hand_can_meld(&table->hands[player - 1], tile, 2)) melder = player;
    }
    return melder;
}

static void discard(struct table *table, int tile) {
    table->hands[table->active - 1].counts[tile]--;
    table->discarder = table->active;
    int claimant = find_claimant(table, tile);
    if (!claimant) {
        draw(table, next_player(table->discarder));
        return;
    }
    give_turn(table, claimant);
    table->prompt.offered = (uint8_t)tile;
}

static void make_play(struct table *table) {
    int player = table->active;
    int offered = table->prompt.offered;
    const struct move *move = &table->moves[player - 1];
    struct hand *hand = &table->hands[player - 1];
    if (offered && move->action != PASS) hand->counts[offered]++;

    switch (move->action) {
    case DISCARD: discard(table, move->tiles[0]); break;
    case WIN: win(table, player, offered ? ENDING_DISCARD : ENDING_SELF_DRAWN); break;
    case PUNG:
        ao_reached("a pung is claimed");
        hand_meld(hand, offered, 3);
        give_turn(table, player);
        break;
    case KONG:
        ao_reached("a kong is declared");
        hand_meld(hand, move->tiles[0], COPIES);
        draw(table, player);
        break;
    default: draw(table, next_player(table->discarder));
    }
}

/* ---- The start of a round ---- */

static void begin_round(struct table *table) {
    if (table->round > 0 && table_result(table)->winner) table->dealer = table_result(table)->winner;
    if (planted(&table->rules, BUG_DEALER_RESET)) table->dealer = 1;
    table->round++;
    begin_turn(table, PHASE_LOADING, EVERYONE);
}

static void deal(struct table *table) {
    wall_deal(ao_self(), table->round, table->dealer, &table->wall, table->hands);
    begin_turn(table, PHASE_DEALING, 0);
}

static void exchange(struct table *table) {
    for (int giver = 1; giver <= PLAYERS; giver++) {
        for (int index = 0; index < EXCHANGE_SIZE; index++) {
            int tile = table->moves[giver - 1].tiles[index];
            table->hands[giver - 1].counts[tile]--;
            table->hands[next_player(giver) - 1].counts[tile]++;
        }
    }
    begin_turn(table, PHASE_VOIDING, EVERYONE);
}

static void begin_play(struct table *table) {
    for (int seat = 0; seat < PLAYERS; seat++) table->hands[seat].void_suit = table->moves[seat].suit;
    const struct hand *hand = &table->hands[table->dealer - 1];
    struct hand before_draw = *hand;
    draw(table, table->dealer);
    if (planted(&table->rules, BUG_HEAVENLY_HAND)) hand = &before_draw;
    if (!hand_is_complete(hand)) return;
    ao_reached("the dealer wins with a heavenly hand");
    win(table, table->dealer, ENDING_HEAVENLY);
}

/* ---- Turns ---- */

/* Moves take effect together, once all are in, so the order of their arrival leaves no mark. */
static void end_turn(struct table *table) {
    switch (table->prompt.phase) {
    case PHASE_LOADING: deal(table); break;
    case PHASE_DEALING: begin_turn(table, PHASE_EXCHANGING, EVERYONE); break;
    case PHASE_EXCHANGING: exchange(table); break;
    case PHASE_VOIDING: begin_play(table); break;
    case PHASE_PLAYING: make_play(table); break;
    case PHASE_WAITING: begin_round(table); break;
    default: break;
    }
}

static void record_move(struct table *table, int player, struct move move) {
    table->moves[player - 1] = move;
    table->prompt.awaited &= ~player_bit(player);
}

/* Nobody waits for a player who has left. */
static void move_for_leavers(struct table *table) {
    while (table->prompt.awaited & table->players.left) {
        ao_reached("PS moves for a player who left");
        for (int player = 1; player <= PLAYERS; player++)
            if (table->prompt.awaited & table->players.left & player_bit(player))
                record_move(table, player, move_choose(&table->prompt, &table->hands[player - 1]));
        if (!table->prompt.awaited) end_turn(table);
    }
}

void table_open(struct table *table, const struct rules *rules, const struct players *players) {
    *table = (struct table){.rules = *rules, .dealer = 1, .players = *players};
    begin_round(table);
}

bool table_play(struct table *table, const struct move *move) {
    if (move->turn != table->turn || !(table->prompt.awaited & player_bit(move->player))) return false;
    if (!move_is_legal(move, &table->prompt, &table->hands[move->player - 1])) return false;
    record_move(table, move->player, *move);
    if (table->prompt.awaited) return false;
    table->timed_out = 0;
    end_turn(table);
    move_for_leavers(table);
    return true;
}

void table_time_out(struct table *table) {
    bool careless = table->rules.careless_timeouts && table->prompt.phase == PHASE_PLAYING;
    for (int player = 1; player <= PLAYERS; player++) {
        if (!(table->prompt.awaited & player_bit(player))) continue;
        ao_reached("a turn times out");
        const struct hand *hand = &table->hands[player - 1];
        record_move(table, player, (careless ? move_careless : move_choose)(&table->prompt, hand));
        table->timed_out = (uint8_t)player;
        table->timeouts++;
    }
    table->careless_moves += careless;
    end_turn(table);
    move_for_leavers(table);
}

void table_leave(struct table *table, int player) {
    table->players.left |= player_bit(player);
    table->players.version++;
    move_for_leavers(table);
}

void table_abandon(struct table *table) {
    struct result *result = end_round(table, ENDING_REFUND);
    result->is_last = true;
    result->released = STAKE * (table->rules.rounds - table->round + 1);
}

void table_finish_settling(struct table *table) {
    clear_tiles(table);
    begin_turn(table, PHASE_WAITING, 0);
}

void table_close(struct table *table) {
    table->timed_out = 0;
    table->players.left = EVERYONE;
    table->players.version++;
    begin_turn(table, PHASE_CLOSED, 0);
}

int64_t table_time_limit_us(const struct table *table) {
    if (table->prompt.awaited) return table->rules.turn_us;
    if (table->prompt.phase == PHASE_DEALING) return PAUSE_US;
    if (table->prompt.phase == PHASE_WAITING && !table_result(table)->is_last) return PAUSE_US;
    return 0;
}
