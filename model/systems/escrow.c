/* Player actors swap items through escrow actors, which a market supervises. Mailboxes can start over. */
#include "systems.h"

#define EXPIRY_US AO_SECONDS(2)
#define WATCHDOG_US AO_SECONDS(5)

enum { PLAYERS = 8, ESCROWS = 3, TRADES = 14, SNAPSHOT_EVERY = 12, BOTH = 3 };

static const char *const players[PLAYERS] = {"player1", "player2", "player3", "player4",
                                             "player5", "player6", "player7", "player8"};
static const char *const escrows[ESCROWS] = {"escrow1", "escrow2", "escrow3"};

enum verdict { UNDECIDED, SWAP, CALL_OFF };

/* An escrow's whole state, stored, and most messages. */
struct trade {
    int number, escrow;
    int sides[2], items[2];
    enum verdict verdict;
    unsigned pledged, closed; /* sets of sides */
};

struct holdings {
    int item;
    int pledged_to;     /* a trade, or 0 */
    int marks[ESCROWS]; /* the last trade that each escrow closed */
};

/* Each change is an entry in the journal, which a snapshot replaces when it is full. */
struct player {
    struct holdings now;
    struct {
        struct holdings snapshot;
        int length;
        struct trade journal[SNAPSHOT_EVERY];
    } disk;
};

struct market {
    int trades;
    int running[ESCROWS];
};

static int side_of(const struct trade *trade, const char *player) {
    return trade->sides[1] == rank_of(player);
}

/* ---- Players ---- */

static void fold(ao_node *node, struct holdings *holdings, const struct trade *trade) {
    if (trade->verdict == UNDECIDED) {
        holdings->pledged_to = trade->number;
        return;
    }
    holdings->marks[trade->escrow] = trade->number;
    if (holdings->pledged_to != trade->number) return;
    holdings->pledged_to = 0;
    if (trade->verdict == SWAP) holdings->item = trade->items[!side_of(trade, ao_name(node))];
}

static void start_player(ao_node *node) {
    struct player *player = ao_state(node);
    if (!load(node, &player->disk, sizeof player->disk)) player->disk.snapshot.item = rank_of(ao_name(node));
    player->now = player->disk.snapshot;
    for (int index = 0; index < player->disk.length; index++)
        fold(node, &player->now, &player->disk.journal[index]);
}

static void persist(ao_node *node, struct player *player, const struct trade *trade) {
    fold(node, &player->now, trade);
    player->disk.journal[player->disk.length++] = *trade;
    if (player->disk.length == SNAPSHOT_EVERY) {
        player->disk.length = 0;
        player->disk.snapshot = player->now;
        if (planted("snapshot-omits-marks")) memset(player->disk.snapshot.marks, 0, sizeof player->now.marks);
    }
    save(node, &player->disk, sizeof player->disk);
}

static void on_pledge(ao_node *node, const ao_message *message) {
    struct player *player = ao_state(node);
    struct trade trade = AO_PAYLOAD(message, struct trade);
    if (trade.number <= player->now.marks[trade.escrow]) return;
    if (!player->now.pledged_to) persist(node, player, &trade);
    trade.items[side_of(&trade, ao_name(node))] = player->now.item;
    ao_send(node, message->from, player->now.pledged_to == trade.number ? "Pledged" : "Busy", &trade,
            sizeof trade);
}

static void on_close(ao_node *node, const ao_message *message) {
    struct player *player = ao_state(node);
    struct trade trade = AO_PAYLOAD(message, struct trade);
    if (trade.number > player->now.marks[trade.escrow]) persist(node, player, &trade);
    ao_send(node, message->from, "Closed", &trade, sizeof trade);
}

static void player_fields(ao_node *node, ao_fields *out) {
    const struct player *player = ao_state(node);
    show(out, "item", player->now.item);
    ao_field_int(out, "pledged_to", player->now.pledged_to);
}

static void check_items(ao_world *world) {
    (void)world;
    unsigned seen = 0;
    for (int rank = 0; rank < PLAYERS; rank++) {
        int item = ((const struct player *)ao_state(ao_find(players[rank])))->now.item;
        ao_assert(!(seen >> item & 1U), "each item has one owner", "%s has a copy of item %d", players[rank],
                  item);
        seen |= 1U << item;
    }
}

/* ---- Escrows ---- */

/* Sends what the trade is waiting for. */
static void pursue(ao_node *node, const struct trade *trade) {
    ao_timer_cancel(node, .name = "Expire");
    if (trade->closed == BOTH) ao_send(node, "market", "Finished", trade, sizeof *trade);
    for (int side = 0; side < 2; side++)
        if (!((trade->verdict ? trade->closed : trade->pledged) >> side & 1U))
            ao_send(node, players[trade->sides[side]], trade->verdict ? "Close" : "Pledge", trade,
                    sizeof *trade);
    if (!trade->verdict) restart_timer(node, "Expire", EXPIRY_US);
}

static void start_escrow(ao_node *node) {
    if (load(node, ao_state(node), sizeof(struct trade))) pursue(node, ao_state(node));
}

static void on_open(ao_node *node, const ao_message *message) {
    struct trade *trade = ao_state(node);
    if (AO_PAYLOAD(message, struct trade).number <= trade->number) return;
    *trade = AO_PAYLOAD(message, struct trade);
    save(node, trade, sizeof *trade);
    pursue(node, trade);
}

static void on_answer(ao_node *node, const ao_message *message) {
    struct trade *trade = ao_state(node);
    struct trade answer = AO_PAYLOAD(message, struct trade);
    if (answer.number != trade->number || trade->verdict) return;
    int side = side_of(trade, message->from);
    trade->items[side] = answer.items[side];
    trade->pledged |= 1U << side;
    if (trade->pledged == BOTH) trade->verdict = SWAP;
    if (!strcmp(message->type, "Busy")) trade->verdict = CALL_OFF;
    save(node, trade, sizeof *trade);
    if (trade->verdict) pursue(node, trade);
}

static void on_expire(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct trade *trade = ao_state(node);
    trade->verdict = CALL_OFF;
    if (!planted("expiry-not-stored")) save(node, trade, sizeof *trade);
    pursue(node, trade);
}

static void on_closed(ao_node *node, const ao_message *message) {
    struct trade *trade = ao_state(node);
    if (AO_PAYLOAD(message, struct trade).number != trade->number || !trade->verdict || trade->closed == BOTH)
        return;
    trade->closed |= 1U << side_of(trade, message->from);
    save(node, trade, sizeof *trade);
    if (trade->closed == BOTH) pursue(node, trade);
}

static void on_restart(ao_node *node, const ao_message *message) {
    if (AO_PAYLOAD(message, int) == ((const struct trade *)ao_state(node))->number)
        ao_restart(node, .after_us = AO_MS(100));
}

/* ---- The market, which does not crash ---- */

static int idle_escrow(const struct market *market) {
    for (int step = 0; step < ESCROWS; step++)
        if (!market->running[(market->trades + step) % ESCROWS]) return (market->trades + step) % ESCROWS;
    return -1;
}

static bool has_idle_escrow(ao_node *node, const ao_message *command) {
    (void)command;
    return idle_escrow(ao_state(node)) >= 0;
}

static void on_trade(ao_node *node, const ao_message *command) {
    struct market *market = ao_state(node);
    struct trade trade = {
        .escrow = idle_escrow(market),
        .sides = {(int)ao_argument_int(command, "seller") - 1, (int)ao_argument_int(command, "buyer") - 1}};
    if (trade.escrow < 0) return;
    trade.number = market->running[trade.escrow] = ++market->trades;
    ao_send(node, escrows[trade.escrow], "Open", &trade, sizeof trade);
    ao_timer_set(node, "Watchdog", .after_us = WATCHDOG_US, .group = trade.escrow + 1);
}

static void on_finished(ao_node *node, const ao_message *message) {
    struct market *market = ao_state(node);
    struct trade trade = AO_PAYLOAD(message, struct trade);
    if (market->running[trade.escrow] != trade.number) return;
    market->running[trade.escrow] = 0;
    ao_timer_cancel(node, .group = trade.escrow + 1);
}

static void on_watchdog(ao_node *node, const ao_message *timer) {
    const struct market *market = ao_state(node);
    ao_send(node, escrows[timer->group - 1], "Restart", &market->running[timer->group - 1], sizeof(int));
}

void escrow_workload(ao_world *world) {
    for (int trade = 0; trade < TRADES; trade++) {
        int seller = (int)ao_random(NULL, "seller", PLAYERS);
        int buyer = (seller + 1 + (int)ao_random(NULL, "buyer", PLAYERS - 1)) % PLAYERS;
        ao_command(world, "market", "Trade", AO_MS(700) * trade, "{\"seller\": %d, \"buyer\": %d}",
                   seller + 1, buyer + 1);
    }
}

void escrow_setup(ao_world *world) {
    ao_contract(world, .horizon_us = AO_SECONDS(20));
    ao_link(world, .ordered = true, .allow = AO_REDELIVER, .latency_us = AO_MS(5));
    ao_node *market = ao_add_node(world, "market", .state_size = sizeof(struct market));
    ao_on(market, "Trade", on_trade, .ready = has_idle_escrow, .optional = true);
    ao_on(market, "Finished", on_finished);
    ao_on(market, "Watchdog", on_watchdog);
    for (int rank = 0; rank < ESCROWS; rank++) {
        ao_node *node = ao_add_node(world, escrows[rank], .state_size = sizeof(struct trade),
                                    .start = start_escrow, .allow = AO_CRASH);
        ao_on(node, "Open", on_open);
        ao_on(node, "Pledged", on_answer);
        ao_on(node, "Busy", on_answer);
        ao_on(node, "Expire", on_expire);
        ao_on(node, "Closed", on_closed);
        ao_on(node, "Restart", on_restart);
    }
    for (int rank = 0; rank < PLAYERS; rank++) {
        ao_node *node = ao_add_node(world, players[rank], .state_size = sizeof(struct player),
                                    .start = start_player, .fields = player_fields, .allow = AO_CRASH);
        ao_on(node, "Pledge", on_pledge);
        ao_on(node, "Close", on_close);
    }
    ao_check(world, .at_end = check_items);
}
