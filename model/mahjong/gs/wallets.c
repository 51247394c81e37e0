/* GS takes money in by recharges, lets it out by purchases, and keeps each client told of its balance. */
#include "gs.h"

#include <stdio.h>

void wallet_change(struct account *account, int balance_change, int frozen_change) {
    account->wallet.balance += balance_change;
    account->wallet.frozen += frozen_change;
    account->wallet.version++;
}

static bool is_unheard(struct gs *gs, int player) {
    return gs->heard_versions[player - 1] < gs_account(gs, player)->wallet.version;
}

void wallets_watch(ao_node *node, struct gs *gs) {
    bool any_unheard = false;
    for (int player = 1; player <= PLAYERS; player++) any_unheard |= is_unheard(gs, player);
    frames_run_while(node, &gs->frames, any_unheard);
}

void wallet_push(ao_node *node, struct gs *gs, int player) {
    ao_send(node, client_name(player), "Balance", &gs_account(gs, player)->wallet, sizeof(struct wallet));
    wallets_watch(node, gs);
}

static void on_frame(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct gs *gs = ao_state(node);
    if (!frames_retry_is_due(&gs->frames)) return;
    for (int player = 1; player <= PLAYERS; player++)
        if (is_unheard(gs, player)) wallet_push(node, gs, player);
}

/* ---- Recharges and purchases: each has a serial, which the store remembers ---- */

struct serial_key {
    char text[48];
};

static struct serial_key serial_key(const char *serial) {
    struct serial_key key;
    snprintf(key.text, sizeof key.text, "serial/%s", serial);
    return key;
}

static bool is_recorded(ao_node *node, const char *serial) {
    struct serial_key key = serial_key(serial);
    return ao_store_get(node, key.text, NULL) != NULL;
}

static void record_serial(ao_node *node, const char *serial, int32_t amount) {
    struct serial_key key = serial_key(serial);
    ao_store_put(node, key.text, &amount, sizeof amount);
}

static void credit(ao_node *node, struct gs *gs, const struct recharge *recharge) {
    ao_token_apply(node, "recharge", 0, .text = recharge->serial, .amount = recharge->amount,
                   .payee = client_name(recharge->player));
    wallet_change(gs_account(gs, recharge->player), recharge->amount, 0);
    gs->ledger.recharged += recharge->amount;
    if (planted(&gs->rules, BUG_RECHARGE_TWICE))
        gs->unrecorded[recharge->player - 1] = *recharge;
    else
        record_serial(node, recharge->serial, recharge->amount);
    gs_save(node, gs);
}

static void on_recharge(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct recharge *recharge = &AO_PAYLOAD(message, struct recharge);
    if (ao_maybe(node, "write-fails")) return; /* no answer, so the client sends it again */
    if (is_recorded(node, recharge->serial))
        ao_reached("a repeated recharge is refused");
    else
        credit(node, gs, recharge);
    struct recharge_result result = {*recharge, gs_account(gs, recharge->player)->wallet};
    ao_send(node, message->from, "RechargeResult", &result, sizeof result);
    wallets_watch(node, gs);
}

static void on_balance_ack(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct wallet *wallet = &AO_PAYLOAD(message, struct wallet);
    int32_t *heard = &gs->heard_versions[wallet->player - 1];
    if (wallet->version > *heard) *heard = wallet->version;
    wallets_watch(node, gs);

    struct recharge *unrecorded = &gs->unrecorded[wallet->player - 1];
    if (!unrecorded->amount) return;
    record_serial(node, unrecorded->serial, unrecorded->amount);
    ao_commit(node);
    unrecorded->amount = 0;
}

static bool names_a_player(const ao_message *command) {
    int64_t player = ao_argument_int(command, "player");
    return player >= 1 && player <= PLAYERS;
}

/* A purchase waits until its player can afford it. Refusing it would make the end depend on the order. */
static bool can_buy(ao_node *node, const ao_message *command) {
    if (!names_a_player(command)) return false;
    const struct account *account = gs_account(ao_state(node), (int)ao_argument_int(command, "player"));
    return account->wallet.balance >= ao_argument_int(command, "price") ||
           is_recorded(node, ao_argument_text(command, "serial"));
}

static void on_buy(ao_node *node, const ao_message *command) {
    struct gs *gs = ao_state(node);
    int player = (int)ao_argument_int(command, "player");
    int price = (int)ao_argument_int(command, "price");
    const char *serial = ao_argument_text(command, "serial");
    if (is_recorded(node, serial)) return;
    wallet_change(gs_account(gs, player), -price, 0);
    gs->ledger.spent += price;
    record_serial(node, serial, -price);
    gs_save(node, gs);
    wallet_push(node, gs, player);
}

void wallets_add_handlers(ao_node *node) {
    ao_on(node, "Frame", on_frame);
    ao_on(node, "Buy", on_buy, .ready = can_buy, .optional = true);
    ao_on(node, "Recharge", on_recharge, .describe = describe_recharge);
    ao_on(node, "BalanceAck", on_balance_ack, .describe = describe_wallet);
}
