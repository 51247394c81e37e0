/* The service's promises, as checks. None of them knows which bugs are planted. */
#include "checks.h"

#include "client/client.h"
#include "gs/gs.h"
#include "ps.h"
#include "scene.h"

#include <stdio.h>

/* ---- Who may write what. The next snapshot would repair a client, so these run after every step. ---- */

/* Whoever holds a version of the game, PS or client, holds the same facts. */
static void report_version(ao_node *node, int version, int phase, int timed_out) {
    ao_report(node, "only a snapshot sets the phase", version, .text = phase_name(phase));
    ao_report(node, "what PS cleared is cleared on the client", version, .value = timed_out);
}

static void report_hand(ao_node *node, const struct client *client) {
    const struct view *view = &client->view;
    struct hand_text hand;
    hand_write(&view->hand, &hand);
    ao_report(node, "only a newer snapshot changes round and hand", view->version * 10 + client->player,
              .value = view->round, .text = hand.text);
}

static void check_client(ao_node *node) {
    const struct client *client = ao_state(node);
    const struct view *view = &client->view;
    int results = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) results += client->profile.results[round].is_known;
    ao_monotone(node, "a result that was shown stays", results);
    ao_monotone(node, "player data never gets older", view->players.version);
    if (view->version == 0) return;

    report_version(node, view->version, view->prompt.phase, view->timed_out);
    report_hand(node, client);
    ao_monotone(node, "the round never falls", view->round);
    ao_monotone(node, "a turn's countdown never rises", view->countdown_ends_us, .key = view->turn,
                .falling = true);
}

static void check_ps(ao_node *node) {
    const struct room *room = &((const struct ps *)ao_state(node))->room;
    const struct table *table = &room->table;
    ao_monotone(node, "a destroyed room stays destroyed", room->state, .stored = true);
    if (room->state == ROOM_ABSENT) return;

    report_version(node, room->version, table->prompt.phase, table->timed_out);
    int last_winner = table->round > 1 ? table->results[table->round - 2].winner : 0;
    ao_assert(!last_winner || table->dealer == last_winner, "the winner deals the next round",
              "player %d won, but player %d deals round %d", last_winner, table->dealer, table->round);
}

/* ---- Money ---- */

static void check_gs(ao_node *node) {
    const struct ledger *ledger = &((const struct gs *)ao_state(node))->ledger;
    int held = ledger->pot;
    uint64_t paid_keys = 0;
    for (int seat = 0; seat < PLAYERS; seat++) {
        const struct wallet *wallet = &ledger->accounts[seat].wallet;
        ao_assert(wallet->balance >= 0 && wallet->frozen >= 0, "no balance is negative",
                  "player %d has %d, and %d frozen", wallet->player, wallet->balance, wallet->frozen);
        held += wallet->balance + wallet->frozen;
        paid_keys |= ledger->accounts[seat].paid_keys;
    }
    int owed = PLAYERS * OPENING_BALANCE + ledger->recharged - ledger->spent;
    ao_assert(held == owed, "money is conserved", "GS holds %d, but should hold %d", held, owed);
    ao_monotone(node, "settlement keys only grow", (int64_t)paid_keys);
}

static void check_scene(ao_node *node) {
    const struct scene *scene = ao_state(node);
    for (int index = 0; index < MAX_DEBTS; index++) {
        const struct debt *debt = &scene->saved.debts[index];
        if (!debt->is_open || scene->resends[index] == MAX_RESENDS) continue;
        int key = debt->settlement.key;
        ao_assert(ao_timer_count(node, .name = "Resend", .group = key) == 1,
                  "a settlement is resent until it awaits a login",
                  "settlement %d has %d resends left, but not exactly one timer", key,
                  MAX_RESENDS - scene->resends[index]);
    }
}

/* ---- The end ---- */

static bool is_wound_up(ao_world *world) {
    (void)world;
    const struct scene *scene = ao_state(ao_find("SCENE"));
    for (int index = 0; index < MAX_DEBTS; index++)
        if (scene->saved.debts[index].is_open) return false;
    return scene->saved.stage == STAGE_CLOSED;
}

static void check_nothing_is_left(ao_world *world) {
    (void)world;
    ao_node *node = ao_find("PS");
    const struct ps *ps = ao_state(node);
    size_t timers = ao_timer_count(node, .name = NULL);
    ao_assert(ps->room.state != ROOM_OPEN && timers == 0, "PS keeps no room and no timer",
              "it is in the %s phase, with %zu timers", phase_name(ps->room.table.prompt.phase), timers);

    const struct ledger *ledger = &((const struct gs *)ao_state(ao_find("GS")))->ledger;
    int frozen = 0;
    for (int seat = 0; seat < PLAYERS; seat++) frozen += ledger->accounts[seat].wallet.frozen;
    ao_assert(frozen == 0 && ledger->pot == 0, "no money stays on the table",
              "%d is frozen, and %d is in the pot", frozen, ledger->pot);
}

static void add_agreements(ao_world *world) {
    for (int player = 1; player <= PLAYERS; player++) {
        char paths[96];
        const char *client = client_name(player);
        snprintf(paths, sizeof paths, "GS.players.%d.balance, %s.balance, %s.screen.balance", player, client,
                 client);
        ao_agree(world, "server, client and screen show one balance", paths);
    }
    ao_agree(world, "server and clients score alike",
             "PS.points, CLIENT1.points, CLIENT2.points, CLIENT3.points, CLIENT4.points");
    ao_agree(world, "everyone knows the same players",
             "PS.players, SCENE.players, CLIENT1.players, CLIENT2.players, CLIENT3.players, CLIENT4.players");
}

void checks_add(ao_world *world) {
    ao_check(world, .nodes = "CLIENT*", .after_step = check_client);
    ao_check(world, .nodes = "PS", .after_step = check_ps);
    ao_check(world, .nodes = "GS", .after_step = check_gs);
    ao_check(world, .nodes = "SCENE", .after_step = check_scene);
    ao_check(world, .name = "the room is closed and every settlement acknowledged", .goal = is_wound_up);
    ao_check(world, .at_end = check_nothing_is_left);
    add_agreements(world);
}
