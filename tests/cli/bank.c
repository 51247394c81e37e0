/* A teller and a vault, for command logs and for schedules that must outlast changes to the code. */
#include <anyorder.h>
#include <string.h>

struct vault {
    int64_t balance, last_id, reserved;
};

static const char *deposit_type(void) {
    return ao_option_has("change", "renamed") ? "Credit" : "Deposit";
}

/* Every command goes on to the vault with its id. */
static void forward(ao_node *node, const ao_message *command) {
    int64_t payload[] = {ao_argument_int(command, "id"), ao_argument_int(command, "amount")};
    if (ao_option_has("change", "grown")) ao_send(node, "vault", "Audit", NULL, 0);
    ao_token_issue(node, "order", payload[0]);
    ao_send(node, "vault", deposit_type(), payload, sizeof payload);
    ++*(int *)ao_state(node);
}

/* Amounts of 13 and -13 are a bad pair: with "pair" they break the vault by themselves, and with "race" only
 * when the second comes first. With "repeat", it remembers one id only. */
static void deposit(ao_node *node, const ao_message *message) {
    struct vault *vault = ao_state(node);
    const int64_t *payload = message->payload;
    if (payload[0] == vault->last_id) return;
    int64_t opening = ao_option_has("bug", "pair") ? 13 : ao_option_has("bug", "race") ? -13 : 0;
    ao_assert(!opening || payload[1] != -opening || !vault->reserved, "no bad pair", "order %d met it",
              (int)payload[0]);
    vault->reserved |= payload[1] == opening;
    vault->last_id = payload[0];
    vault->balance += payload[1] + (ao_option_has("bug", "drift") && payload[0] == 3);
    ao_token_apply(node, "order", payload[0]);
    ao_store_put(node, "balance", &vault->balance, sizeof vault->balance);
    ao_commit(node);
}

static void heartbeat(ao_node *node, const ao_message *timer) {
    (void)timer;
    ao_send(node, "vault", "Audit", NULL, 0);
}

static void ignore(ao_node *node, const ao_message *message) {
    (void)node, (void)message;
}

static void start_teller(ao_node *node) {
    if (ao_option_has("change", "grown"))
        ao_timer_set(node, "Heartbeat", .after_us = AO_MS(3), .periodic = true);
}

static void start_vault(ao_node *node) {
    const void *saved = ao_store_get(node, "balance", NULL);
    if (saved) memcpy(&((struct vault *)ao_state(node))->balance, saved, sizeof(int64_t));
}

static void teller_fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "served", *(int *)ao_state(node));
}

static void vault_fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "balance", ((struct vault *)ao_state(node))->balance);
}

static void setup(ao_world *world) {
    ao_node *teller = ao_add_node(world, "teller", .start = start_teller, .state_size = sizeof(int),
                                  .fields = teller_fields);
    ao_node *vault = ao_add_node(world, "vault", .start = start_vault, .state_size = sizeof(struct vault),
                                 .fields = vault_fields);
    ao_on(teller, "Order", forward, .optional = true);
    ao_on(teller, "Heartbeat", heartbeat);
    ao_on(vault, deposit_type(), deposit);
    ao_on(vault, "Audit", ignore);
    ao_token_kind(world, "order");
    ao_contract(world, .allow = ao_option_has("bug", "repeat") ? AO_DUPLICATE : 0, .settle_us = AO_MS(100));
    for (int id = 1; id <= 5; id++)
        ao_command(world, "teller", "Order", AO_MS(10) * id, "{\"id\": %d, \"amount\": %d}", id, 100 * id);
}

static const ao_option options[] = {{.name = "bug"}, {.name = "change"}, {0}};

AO_MODEL("bank", .rules = 2, .setup = setup, .options = options);
