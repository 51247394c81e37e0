/* The payout service in `service/`, unmodified, with a simulated bank. docs/tutorial.md walks through it. */
#include "service/net.h"

#include <anyorder/blocking.h>
#include <anyorder/isolate.h>

#include <stdio.h>

struct transfer {
    long key, order, cents;
};

/* ---- The service's boundary ---- */

int ao_wrap_net_next_request(struct request *request, int timeout_ms) {
    const ao_message *order = ao_receive(ao_self(), "Order", .timeout_us = AO_MS(timeout_ms));
    if (order) *request = (struct request){ao_argument_int(order, "order"), ao_argument_int(order, "cents")};
    return order != NULL;
}

bool ao_wrap_bank_transfer(long key, long order, long cents, int timeout_ms) {
    struct transfer transfer = {key, order, cents};
    return ao_call(ao_self(), "bank", "Transfer", &transfer, sizeof transfer, .reply = "Paid",
                   .timeout_us = AO_MS(timeout_ms), .key_size = sizeof key);
}

/* ---- What must hold: each accepted order is paid once ---- */

void ao_real_accept_order(const struct request *request);

void ao_wrap_accept_order(const struct request *request) {
    ao_token_issue(ao_self(), "payout", request->order, .amount = request->cents);
    ao_real_accept_order(request);
}

extern long paid_cents;

static void service_fields(ao_node *service, ao_fields *out) {
    (void)service;
    ao_field_int(out, "paid_cents", paid_cents);
}

/* ---- The bank pays each key once ---- */

static void transfer(ao_node *bank, const ao_message *message) {
    struct transfer transfer = AO_PAYLOAD(message, struct transfer);
    char key[24];
    snprintf(key, sizeof key, "%ld", transfer.key);
    if (!ao_store_get(bank, key, NULL)) {
        ao_store_put(bank, key, "", 0);
        ao_token_apply(bank, "payout", transfer.order, .amount = transfer.cents);
        ao_commit(bank);
    }
    ao_send(bank, "service", "Paid", &transfer.key, sizeof transfer.key);
}

/* ---- The world ---- */

static void run_service(ao_node *service) {
    (void)service;
    ao_real_main(1, (char *[]){"service", NULL});
}

static void setup(ao_world *world) {
    ao_node *service =
        ao_isolate(ao_add_blocking_node(world, "service", .start = run_service, .fields = service_fields));
    ao_accept(service, "Order", .optional = true);
    ao_accept(service, "Paid");
    ao_on(ao_add_node(world, "bank"), "Transfer", transfer);
    ao_link(world, .allow = AO_LOSE | AO_DUPLICATE);
    ao_contract(world, .horizon_us = AO_SECONDS(10), .settle_us = AO_SECONDS(10));
    ao_token_kind(world, "payout");
    ao_command(world, "service", "Order", AO_MS(100), "{\"order\": 1, \"cents\": 2500}");
    ao_command(world, "service", "Order", AO_MS(700), "{\"order\": 2, \"cents\": 990}");
}

AO_MODEL("payments", .summary = "the tutorial's payout service, which can pay an order twice",
         .setup = setup);
