/* The model: six roles under every kind of fault, in eight scenarios. */
#include "checks.h"
#include "client/client.h"
#include "gc.h"
#include "gs/gs.h"
#include "mc.h"
#include "ps.h"
#include "scene.h"

#define TURN_US AO_MS(500)

/* ---- What all scenarios share ---- */

static void setup(ao_world *world) {
    static const char *const sometimes[] = {
        "a pung is claimed",
        "a kong is declared",
        "seven pairs win",
        "the dealer wins with a heavenly hand",
        "the wall runs out",
        "a turn times out",
        "PS resumes a game after a crash",
        "a refused join unfreezes its stake",
        "a snapshot overtakes SuccessMatch",
        "a snapshot is overtaken by a newer one",
        "a Settle overtakes its take-out",
        "DestroyRoom overtakes a CreateRoom",
    };
    for (size_t index = 0; index < sizeof sometimes / sizeof sometimes[0]; index++)
        ao_sometimes(world, sometimes[index]);

    /* The settle time covers a resend that is 5 s away, and a whole game that the faults held up. */
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_SECONDS(2), .settle_us = AO_SECONDS(15));
    ao_token_kind(world, "settlement", .where = AO_STORE);
    ao_token_kind(world, "log-entry", .where = AO_STORE);
    ao_token_kind(world, "popup", .where = AO_EXTERNAL, .at_most_once = true);
}

static void add_service(ao_world *world, struct rules rules) {
    rules.bugs = bugs_from_options();
    if (!rules.turn_us) rules.turn_us = TURN_US;
    for (int player = 1; player <= PLAYERS; player++) client_add(world, &rules, player);
    gs_add(world, &rules);
    gc_add(world);
    mc_add(world);
    ps_add(world, &rules);
    scene_add(world, &rules);
    checks_add(world);
    if (rules.rounds > 1) ao_sometimes(world, "a round is paid after the next one");
}

static void all_join(ao_world *world) {
    for (int player = 1; player <= PLAYERS; player++) ao_command(world, client_name(player), "Join", 0, "{}");
}

static int any_player(void) {
    return 1 + (int)ao_random(NULL, "players", PLAYERS);
}

static const struct table *final_table(void) {
    return &((const struct ps *)ao_state(ao_find("PS")))->room.table;
}

/* ---- The scenarios ---- */

static void set_up_one_round(ao_world *world) {
    add_service(world, (struct rules){.rounds = 1});
}

static void set_up_rounds(ao_world *world) {
    add_service(world, (struct rules){.rounds = MAX_ROUNDS});
}

/* Faults outlast the 20 s of resends, so only a login may be left to get a settlement through. */
static void set_up_settle(ao_world *world) {
    add_service(world, (struct rules){.rounds = 2});
    ao_contract(world, .horizon_us = AO_SECONDS(25));
    ao_sometimes(world, "a login revives resends that had run out");
}

static void join_and_log_in_again(ao_world *world) {
    all_join(world);
    for (int player = 1; player <= PLAYERS; player++)
        ao_command(world, client_name(player), "Login", AO_AFTER_HEAL + AO_MS(100), "{}");
}

static void reconnect_in_every_phase(ao_world *world) {
    all_join(world);
    int first = any_player();
    for (int phase = PHASE_LOADING; phase <= PHASE_WAITING; phase++)
        ao_command(world, client_name((first + phase) % PLAYERS + 1), "Reconnect", 0, "{\"phase\": \"%s\"}",
                   phase_name(phase));
}

static void set_up_recharge(ao_world *world) {
    set_up_one_round(world);
    ao_token_kind(world, "recharge", .where = AO_STORE);
    ao_sometimes(world, "a repeated recharge is refused");
    ao_sometimes(world, "a join waits for money");
}

/* Player 1 can afford the purchase or the stake, but both only after the recharge. */
static void buy_and_recharge(ao_world *world) {
    all_join(world);
    ao_command(world, "GS", "Buy", AO_MS(10), "{\"player\": 1, \"serial\": \"B-1\", \"price\": %d}",
               OPENING_BALANCE - STAKE / 2);
    ao_command(world, "CLIENT2", "Recharge", AO_MS(80), "{\"serial\": \"A-17\", \"amount\": 25000}");
    ao_command(world, "CLIENT2", "Recharge", AO_MS(90), "{\"serial\": \"A-18\", \"amount\": 600}");
    ao_command(world, "CLIENT1", "Recharge", AO_MS(500), "{\"serial\": \"A-19\", \"amount\": 5000}");
}

static void set_up_leave(ao_world *world) {
    set_up_one_round(world);
    ao_sometimes(world, "PS moves for a player who left");
}

static void leave_during_and_after(ao_world *world) {
    all_join(world);
    int early = any_player();
    int phase = PHASE_LOADING + (int)ao_random(NULL, "phases", PHASE_PLAYING);
    ao_command(world, client_name(early), "Leave", 0, "{\"phase\": \"%s\"}", phase_name(phase));
    ao_command(world, client_name(early % PLAYERS + 1), "Leave", 0, "{\"phase\": \"waiting\"}");
}

static void name_timeout_outcome(ao_world *world) {
    (void)world;
    ao_outcome(final_table()->careless_moves ? "a tile was played by timeout" : "played by the players");
}

/* A turn is shorter than a retry, so one lost move is enough to change the game. */
static void set_up_timeout(ao_world *world) {
    add_service(world, (struct rules){.rounds = 1, .turn_us = AO_MS(100), .careless_timeouts = true});
    ao_check(world, .at_end = name_timeout_outcome);
}

static void name_refund_outcome(ao_world *world) {
    (void)world;
    ao_outcome(final_table()->results[0].ending == ENDING_REFUND ? "refunded" : "settled");
}

/* The deadline falls about when a game that needed one retry ends, so that the two race. */
static void set_up_refund(ao_world *world) {
    add_service(world, (struct rules){.rounds = 1, .abandon_after_us = AO_MS(250)});
    ao_token_kind(world, "refund", .where = AO_STORE);
    ao_check(world, .at_end = name_refund_outcome);
    ao_sometimes(world, "a win comes just before the game is abandoned");
    ao_sometimes(world, "a repeated refund is refused");
}

static const ao_scenario scenarios[] = {
    {"match", "four players are matched and play a round", set_up_one_round, all_join, NULL},
    {"settle", "two rounds, with faults that outlast the resends", set_up_settle, join_and_log_in_again,
     NULL},
    {"rounds", "three rounds, each dealt by the last winner", set_up_rounds, all_join, NULL},
    {"reconnect", "a player reconnects in every phase", set_up_one_round, reconnect_in_every_phase, NULL},
    {"recharge", "recharges and a purchase race a game's stake", set_up_recharge, buy_and_recharge, NULL},
    {"leave", "one player leaves during the round, one after it", set_up_leave, leave_during_and_after, NULL},
    {"timeout", "a timed-out turn plays another tile", set_up_timeout, all_join, NULL},
    {"refund", "an overdue game's refund races its settlement", set_up_refund, all_join, NULL},
    {0},
};

static const ao_option options[] = {
    {.name = "bug", .summary = "the planted bugs to switch on", .choices = bug_choices},
    {0},
};

AO_MODEL("mahjong", .summary = "a real-money table game on five servers and four clients", .setup = setup,
         .scenarios = scenarios, .options = options);
