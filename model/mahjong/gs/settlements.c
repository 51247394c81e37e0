/* GS books each settlement or refund once: the money and the note of its key go into one commit. */
#include "gs.h"

static uint64_t key_bit(const struct settlement *settlement) {
    return (uint64_t)1 << settlement->key;
}

static bool is_paid(struct gs *gs, const struct settlement *settlement) {
    uint64_t paid_keys = gs_account(gs, settlement->player)->paid_keys;
    if (planted(&gs->rules, BUG_WATERMARK_SKIPS)) return paid_keys >= key_bit(settlement);
    return (paid_keys & key_bit(settlement)) != 0;
}

static void write_log(ao_node *node, struct gs *gs, const struct settlement *settlement) {
    gs_account(gs, settlement->player)->games_logged++;
    ao_token_apply(node, "log-entry", settlement->key);
}

static void move_money(struct gs *gs, const struct settlement *settlement) {
    struct account *account = gs_account(gs, settlement->player);
    seat_confirm(gs, account);
    wallet_change(account, settlement->released + settlement->change, -settlement->released);
    gs->ledger.pot -= settlement->change;
}

static void pay(ao_node *node, struct gs *gs, const struct settlement *settlement) {
    struct account *account = gs_account(gs, settlement->player);
    if (account->paid_keys >> settlement->key > 1) ao_reached("a round is paid after the next one");
    account->paid_keys |= key_bit(settlement);
    move_money(gs, settlement);
    if (!planted(&gs->rules, BUG_LOG_TWICE)) write_log(node, gs, settlement);
}

static void acknowledge(ao_node *node, const struct settlement *settlement) {
    ao_send(node, "SCENE", "SettleAck", settlement, sizeof *settlement);
}

static void on_settle(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct settlement *settlement = &AO_PAYLOAD(message, struct settlement);
    if (ao_maybe(node, "write-fails")) return; /* no answer, so SCENE sends it again */
    if (planted(&gs->rules, BUG_LOG_TWICE)) {
        write_log(node, gs, settlement);
        gs_save(node, gs);
    }
    if (is_paid(gs, settlement)) {
        acknowledge(node, settlement);
        return;
    }
    ao_token_apply(node, "settlement", settlement->key, .amount = settlement->released + settlement->change,
                   .payee = client_name(settlement->player));
    pay(node, gs, settlement);
    if (planted(&gs->rules, BUG_ACK_BEFORE_COMMIT)) {
        acknowledge(node, settlement);
        gs_save(node, gs);
    } else {
        gs_save(node, gs);
        acknowledge(node, settlement);
    }
    wallet_push(node, gs, settlement->player);
}

static void on_take_out(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct settlement *settlement = &AO_PAYLOAD(message, struct settlement);
    struct account *account = gs_account(gs, settlement->player);
    if (account->taken_out_keys & key_bit(settlement)) return;
    if (is_paid(gs, settlement)) {
        ao_reached("a Settle overtakes its take-out");
        if (!planted(&gs->rules, BUG_TWO_CHANNELS)) return;
    }
    account->taken_out_keys |= key_bit(settlement);
    ao_token_apply(node, "settlement", settlement->key, .amount = settlement->released + settlement->change,
                   .payee = client_name(settlement->player));
    pay(node, gs, settlement);
    gs_save(node, gs);
    wallet_push(node, gs, settlement->player);
}

static void on_refund(ao_node *node, const ao_message *message) {
    struct gs *gs = ao_state(node);
    const struct settlement *refund = &AO_PAYLOAD(message, struct settlement);
    struct account *account = gs_account(gs, refund->player);
    if (account->is_refunded) {
        ao_reached("a repeated refund is refused");
    } else {
        ao_token_apply(node, "refund", refund->key, .amount = refund->released,
                       .payee = client_name(refund->player));
        move_money(gs, refund);
        if (planted(&gs->rules, BUG_REFUND_TWICE)) gs_save(node, gs);
        account->is_refunded = true;
        gs_save(node, gs);
        wallet_push(node, gs, refund->player);
    }
    acknowledge(node, refund);
}

void settlements_add_handlers(ao_node *node) {
    ao_on(node, "Settle", on_settle, .describe = describe_settlement);
    ao_on(node, "TakeOut", on_take_out, .describe = describe_settlement);
    ao_on(node, "Refund", on_refund, .describe = describe_settlement);
}
