/* A shop reserves stock, charges a card and books a courier. If a step fails, it undoes them in reverse. */
#include "systems.h"

#define TIMEOUT_US AO_MS(300)

enum { STEPS = 3, ORDERS = 12, IDS_PER_BOOT = 1000, TRIES = 4 };

static const char *const services[STEPS] = {"stock", "bank", "courier"};

enum stage { UNSEEN, DOING, UNDOING, COMPLETE, CALLED_OFF };

struct order {
    enum stage stage;
    int step;
};

struct shop {
    struct {
        int boots;
        struct order orders[ORDERS];
    } disk;
    int calls;
    int call_ids[ORDERS], tries[ORDERS];
};

struct call {
    int id;    /* matches a reply to its call, and is the same in each try */
    int order; /* the idempotency key */
    int refused;
};

enum mark { NONE, DONE, REFUSED, UNDONE };

struct service {
    enum mark marks[ORDERS];
};

/* ---- Services ---- */

static void start_service(ao_node *node) {
    load(node, ao_state(node), sizeof(struct service));
}

static void on_do(ao_node *node, const ao_message *message) {
    struct service *service = ao_state(node);
    struct call call = AO_PAYLOAD(message, struct call);
    enum mark *mark = &service->marks[call.order];
    if (*mark == NONE) {
        *mark = ao_maybe(node, "refuses") ? REFUSED : DONE;
        save(node, service, sizeof *service);
    }
    call.refused = *mark != DONE;
    ao_send(node, message->from, "Reply", &call, sizeof call);
}

/* An undo can overtake its step, so it leaves a mark even when there is nothing to undo. */
static void on_undo(ao_node *node, const ao_message *message) {
    struct service *service = ao_state(node);
    struct call call = AO_PAYLOAD(message, struct call);
    bool was_done = service->marks[call.order] == DONE;
    service->marks[call.order] = UNDONE;
    if (was_done || !planted("empty-undo-not-stored")) save(node, service, sizeof *service);
    ao_send(node, message->from, "Reply", &call, sizeof call);
}

/* ---- The shop ---- */

static bool is_open(const struct order *order) {
    return order->stage == DOING || order->stage == UNDOING;
}

static void call_service(ao_node *node, struct shop *shop, int number) {
    const struct order *order = &shop->disk.orders[number];
    ao_timer_cancel(node, .group = number + 1);
    if (!is_open(order)) return;
    if (!shop->tries[number]++)
        shop->call_ids[number] =
            ++shop->calls + (planted("call-ids-reused") ? 0 : shop->disk.boots * IDS_PER_BOOT);
    struct call call = {.id = shop->call_ids[number], .order = number};
    ao_send(node, services[order->step], order->stage == UNDOING ? "Undo" : "Do", &call, sizeof call);
    ao_timer_set(node, "Timeout", .after_us = TIMEOUT_US, .group = number + 1);
}

static void advance(ao_node *node, struct shop *shop, int number, enum stage stage, int step) {
    if (step == STEPS) stage = COMPLETE;
    if (step < 0) stage = CALLED_OFF;
    shop->disk.orders[number] = (struct order){stage, step};
    shop->tries[number] = 0;
    save(node, &shop->disk, sizeof shop->disk);
    call_service(node, shop, number);
}

static void start_shop(ao_node *node) {
    struct shop *shop = ao_state(node);
    load(node, &shop->disk, sizeof shop->disk);
    shop->disk.boots++;
    save(node, &shop->disk, sizeof shop->disk);
    for (int number = 0; number < ORDERS; number++) call_service(node, shop, number);
}

static void on_order(ao_node *node, const ao_message *command) {
    struct shop *shop = ao_state(node);
    int number = (int)ao_argument_int(command, "order");
    if (shop->disk.orders[number].stage == UNSEEN) advance(node, shop, number, DOING, 0);
}

static void on_reply(ao_node *node, const ao_message *message) {
    struct shop *shop = ao_state(node);
    struct call call = AO_PAYLOAD(message, struct call);
    int number = call.order;
    const struct order *order = &shop->disk.orders[number];
    if (!is_open(order) || call.id != shop->call_ids[number]) return;
    if (order->stage == UNDOING || call.refused)
        advance(node, shop, number, UNDOING, order->step - 1);
    else
        advance(node, shop, number, DOING, order->step + 1);
}

/* A step that never answered may have happened, so it is undone too. An undo is tried for ever. */
static void on_timeout(ao_node *node, const ao_message *timer) {
    struct shop *shop = ao_state(node);
    int number = (int)timer->group - 1;
    if (shop->disk.orders[number].stage == DOING && shop->tries[number] >= TRIES)
        advance(node, shop, number, UNDOING, shop->disk.orders[number].step);
    else
        call_service(node, shop, number);
}

static void shop_fields(ao_node *node, ao_fields *out) {
    const struct shop *shop = ao_state(node);
    int closed = 0, complete = 0;
    for (int number = 0; number < ORDERS; number++) {
        closed += shop->disk.orders[number].stage >= COMPLETE;
        complete += shop->disk.orders[number].stage == COMPLETE;
    }
    ao_field_int(out, "closed", closed);
    show(out, "complete", complete);
}

static void check_all_or_nothing(ao_world *world) {
    (void)world;
    const struct shop *shop = ao_state(ao_find("shop"));
    for (int step = 0; step < STEPS; step++) {
        const struct service *service = ao_state(ao_find(services[step]));
        for (int number = 0; number < ORDERS; number++)
            ao_assert((service->marks[number] == DONE) == (shop->disk.orders[number].stage == COMPLETE),
                      "an order takes all steps or none", "the shop and the %s differ on order %d",
                      services[step], number);
    }
}

void saga_setup(ao_world *world) {
    ao_contract(world, .allow = AO_CRASH, .horizon_us = AO_SECONDS(8), .max_delay_us = AO_SECONDS(1),
                .max_outage_us = AO_MS(250));
    ao_link(world, .allow = AO_LOSE, .latency_us = AO_MS(15));
    ao_node *shop = ao_add_node(world, "shop", .state_size = sizeof(struct shop), .start = start_shop,
                                .fields = shop_fields);
    ao_on(shop, "Order", on_order);
    ao_on(shop, "Reply", on_reply);
    ao_on(shop, "Timeout", on_timeout);
    for (int step = 0; step < STEPS; step++) {
        ao_node *node =
            ao_add_node(world, services[step], .state_size = sizeof(struct service), .start = start_service);
        ao_on(node, "Do", on_do);
        ao_on(node, "Undo", on_undo);
    }
    for (int number = 0; number < ORDERS; number++)
        ao_command(world, "shop", "Order", AO_MS(400) * number, "{\"order\": %d}", number);
    ao_check(world, .at_end = check_all_or_nothing);
}
