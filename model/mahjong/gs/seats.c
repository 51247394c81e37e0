/* GS's part in joining and leaving: the stake is frozen for as long as a seat is asked for or held. */
#include "gs.h"

static int whole_stake(const struct gs *gs) {
    return STAKE * gs->rules.rounds;
}

static void freeze(struct account *account, int amount) {
    wallet_change(account, -amount, amount);
}

void seat_confirm(struct gs *gs, struct account *account) {
    if (account->seat != SEAT_REQUESTED) return;
    account->seat = SEAT_GRANTED;
    if (planted(&gs->rules, BUG_LATE_FREEZE)) freeze(account, whole_stake(gs));
}

/* The client repeats Join until it is matched, and each repeat drives the whole path again. */
static void on_join(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    int player = AO_PAYLOAD(message, struct request).player;
    struct account *account = gs_account(gs, player);
    if (account->seat == SEAT_NONE) {
        if (account->wallet.balance < whole_stake(gs)) {
            ao_reached("a join waits for money");
            return;
        }
        account->seat = SEAT_REQUESTED;
        account->attempt++;
        if (!planted(&gs->rules, BUG_LATE_FREEZE)) freeze(account, whole_stake(gs));
        gs_save(node, gs);
        wallet_push(node, gs, player);
    }
    struct join join = {.player = player, .attempt = account->attempt};
    ao_send(node, "GC", "Join", &join, sizeof join);
}

static void on_join_result(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct join *join = &AO_PAYLOAD(message, struct join);
    struct account *account = gs_account(gs, join->player);
    if (account->seat != SEAT_REQUESTED || join->attempt != account->attempt) return;
    if (join->admitted) {
        seat_confirm(gs, account);
    } else {
        ao_reached("a refused join unfreezes its stake");
        account->seat = SEAT_NONE;
        freeze(account, -account->wallet.frozen);
    }
    gs_save(node, gs);
    if (!join->admitted) wallet_push(node, gs, join->player);
    wallets_watch(node, gs);
}

static void tell_client(ao_node *node, const ao_message *message, enum seat seat) {
    struct gs *gs = ao_state(node);
    int player = AO_PAYLOAD(message, struct room_news).player;
    struct account *account = gs_account(gs, player);
    if (account->seat < seat) {
        seat_confirm(gs, account);
        account->seat = seat;
        gs_save(node, gs);
        wallets_watch(node, gs);
    }
    pass_on(node, client_name(player), message);
}

static void on_success_match(ao_node *node, const ao_message *message) {
    tell_client(node, message, SEAT_GRANTED);
}

/* The stake stays frozen: PS plays the seat to the end, and its settlements release it. */
static void on_left(ao_node *node, const ao_message *message) {
    tell_client(node, message, SEAT_LEFT);
}

void seats_add_handlers(ao_node *node) {
    ao_on(node, "Join", on_join, .describe = describe_request);
    ao_on(node, "JoinResult", on_join_result, .describe = describe_join);
    ao_on(node, "SuccessMatch", on_success_match, .describe = describe_room_news);
    ao_on(node, "Left", on_left, .describe = describe_room_news);
}
