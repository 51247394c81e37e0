/* GS is every client's way in, and the one writer of money. This file sets the node up and recovers it. */
#include "gs.h"

void gs_save(ao_node *node, const struct gs *gs) {
    record_save(node, &gs->ledger, sizeof gs->ledger);
}

static void start(ao_node *node) {
    struct gs *gs = ao_state(node);
    record_load(node, &gs->ledger, sizeof gs->ledger);
    if (planted(&gs->rules, BUG_DEDUPE_IN_MEMORY))
        for (int player = 1; player <= PLAYERS; player++) gs_account(gs, player)->paid_keys = 0;
    wallets_watch(node, gs);
}

static void field_account(ao_fields *out, const struct account *account) {
    static const char *const seats[] = {"none", "requested", "granted", "left"};
    ao_field_open(out, player_key(account->wallet.player), AO_MAP);
    ao_field_int(out, "balance", account->wallet.balance);
    ao_field_int(out, "frozen", account->wallet.frozen);
    ao_field_text(out, "seat", seats[account->seat]);
    ao_field_int(out, "games_logged", account->games_logged);
    ao_field_close(out);
}

static void fields(ao_node *node, ao_fields *out) {
    const struct ledger *ledger = &((const struct gs *)ao_state(node))->ledger;
    ao_field_open(out, "players", AO_MAP);
    for (int seat = 0; seat < PLAYERS; seat++) field_account(out, &ledger->accounts[seat]);
    ao_field_close(out);
    ao_field_int(out, "pot", ledger->pot);
    ao_field_int(out, "recharged", ledger->recharged);
    ao_field_int(out, "spent", ledger->spent);
}

void gs_add(ao_world *world, const struct rules *rules) {
    struct gs initial = {.rules = *rules};
    for (int player = 1; player <= PLAYERS; player++)
        gs_account(&initial, player)->wallet =
            (struct wallet){.player = player, .version = 1, .balance = OPENING_BALANCE};
    ao_node *node = ao_add_node(world, "GS", .process = "game", .state_size = sizeof initial,
                                .initial_state = &initial, .start = start, .fields = fields);
    wallets_add_handlers(node);
    seats_add_handlers(node);
    settlements_add_handlers(node);
    relay(node, "Login", "GC", describe_request);
    relay(node, "Move", "GC", describe_move);
    relay(node, "PullState", "GC", describe_request);
    relay(node, "EndGameAck", "GC", describe_round_receipt);
    relay(node, "Leave", "GC", describe_request);
}
