/* A model that uses the whole C API for models and hosts, as first released. Never edit it: add another. */
#include <anyorder.h>
#include <anyorder/blocking.h>
#include <anyorder/database.h>
#include <anyorder/host.h>
#include <anyorder/isolate.h>

#include <stdlib.h>
#include <string.h>

struct sale {
    uint64_t id;
    int64_t cents;
};

struct till {
    int64_t sold, repeats, drawn;
    bool is_open;
    char *note;
};

int count_visit(void); /* in node_code.c */

static bool is_open(ao_node *node, const ao_message *command) {
    return command->id && ((struct till *)ao_state(node))->is_open;
}

static void start_till(ao_node *node) {
    ao_timer_set(node, "Open", .after_us = AO_MS(1), .payload = "open", .size = 5);
    uint64_t id = ao_timer_set(node, "Never", .after_us = AO_SECONDS(1), .periodic = true, .group = 7);
    ao_assert(ao_timer_count(node, .name = "Never", .group = 7) == 1, "timers", "it is %s", "not set");
    ao_timer_cancel(node, .id = id);
}

static void open_till(ao_node *node, const ao_message *timer) {
    struct till *till = ao_state(node);
    till->is_open = !timer->from && !timer->group && !strcmp(timer->type, "Open");
    till->note = memcpy(ao_resize(node, till->note, timer->size), timer->payload, timer->size);
    ao_random_open(node, "lots", 3);
    till->drawn = (int64_t)ao_random(node, "lots", 1000);
}

static void sell(ao_node *node, const ao_message *command) {
    struct till *till = ao_state(node);
    struct sale sale = {(uint64_t)ao_argument_int(command, "id"), ao_option_int("price")};
    ao_token_issue(node, "sale", sale.id, .amount = sale.cents, .payee = ao_argument_text(command, "to"));
    ao_commit(node);
    ao_token_issue(node, "coupon", sale.id, .text = "spring");
    if (sale.id == 1)
        ao_token_apply(node, "coupon", sale.id, .text = "spring");
    else
        ao_token_cancel(node, "coupon", sale.id, .text = "spring");
    ao_send(node, "ledger", "Pay", &sale, sizeof sale);
    ao_monotone(node, "sales rise", ++till->sold, .key = 1, .falling = false, .stored = false);
    ao_feature("sold", (uint64_t)till->sold);
    ao_log("sold at %lld", (long long)ao_now());
}

static void show_sale(const ao_message *message, ao_fields *out) {
    ao_field_int(out, "id", (int64_t)AO_PAYLOAD(message, struct sale).id);
}

static void pay(ao_node *node, const ao_message *message) {
    struct sale sale = AO_PAYLOAD(message, struct sale);
    char key[] = {(char)('0' + sale.id), 0};
    if (ao_store_get(node, key, NULL) && !ao_option_has("bug", "repeat")) return;
    if (ao_maybe(node, "slow") && ao_effect(node, "alarm")) ao_reached("an alarm");
    ao_store_put(node, key, &sale.cents, sizeof sale.cents);
    ao_token_apply(node, "sale", sale.id, .amount = sale.cents, .payee = "ann");
    ao_commit(node);
    ao_report(node, "one price", sale.id, .value = sale.cents, .text = ao_option_text("price"));
    ao_sql_send(node, "db", "Saved", "INSERT OR IGNORE INTO sales VALUES (?, ?)",
                AO_VALUES(AO_INT(sale.id), AO_TEXT(key)), .tag = sale.id);
}

static void saved(ao_node *node, const ao_message *reply) {
    ao_sql_rows rows = ao_sql_reply(reply);
    ao_assert(ao_self() == node && !rows.error && rows.tag && rows.changes <= 1, "saved", "%s",
              ao_name(node));
}

static void till_fields(ao_node *node, ao_fields *out) {
    const struct till *till = ao_state(node);
    ao_field_int(out, "sold", till->sold);
    ao_field_int(out, "drawn", till->drawn);
    ao_field_text(out, "note", till->note);
    ao_field_open(out, "map", AO_MAP);
    ao_field_bytes(out, "bytes", "\0\1", 2);
    ao_field_open(out, "list", AO_LIST);
    ao_field_float(out, NULL, 2.0 / 3, 3);
    ao_field_open(out, NULL, AO_SET);
    ao_field_text(out, NULL, "东");
    ao_field_int(out, NULL, -1);
    for (int depth = 0; depth < 3; depth++) ao_field_close(out);
    ao_field_varies(out);
    ao_field_int(out, "repeats", till->repeats);
}

static void ledger_fields(ao_node *node, ao_fields *out) {
    int64_t count = 0;
    for (const char *key = NULL; (key = ao_store_next(node, key));) count++;
    ao_field_int(out, "sold", count);
}

static void serve(ao_node *node) {
    for (;;) {
        const ao_message *asked = ao_receive(node, "Echo", .timeout_us = 0, .from = "caller");
        ao_send(node, "caller", "Echoed", asked->payload, asked->size);
    }
}

static void call(ao_node *node) {
    ao_sleep(node, AO_MS(2));
    while (!ao_call(node, "echo", "Echo", "hi", 3, .reply = "Echoed", .timeout_us = AO_MS(50), .key_size = 3))
        continue;
    *(int64_t *)ao_state(node) = count_visit() + count_visit();
}

static void caller_fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "visits", *(int64_t *)ao_state(node));
}

int ao_real_step(void);
int ao_wrap_step(void) {
    return 10 * ao_real_step();
}

static void hook(ao_node *node, void *user) {
    if (!node || !user) abort();
}

static void use_host(ao_node *node) {
    static const char *const names[] = {"till", "ledger"};
    ao_cover(ao_guided() + ao_tracing());
    bool works = ao_counts() && ao_current_world() && !strcmp(ao_nearest("tll", names, 2), "till") &&
                 !ao_option_key(9) && ao_visit(node, hook, ao_user()) && AO_EPOCH_US > 0;
    if (!works) ao_end_run(AO_HERE, AO_DIED, "host", "%s", "it does not work");
}

static bool has_sold(ao_world *world) {
    return world && ((struct till *)ao_state(ao_find("till")))->sold;
}

static void check_rows(ao_world *world) {
    ao_sql_rows rows = ao_sql_read(ao_find("db"), "SELECT count(*) FROM sales");
    ao_assert(world && rows.count == 1 && rows.width == 1 && rows.names && rows.values->type == AO_SQL_INT,
              "rows", "%d", 1);
    ao_outcome(rows.values->integer ? "sold" : "nothing");
}

static void setup(ao_world *world) {
    void *user = ao_allocate(NULL, 1);
    ao_on_destroy(world, free, user);
    ao_node *till =
        ao_add_node(world, ao_intern("till"), .state_size = sizeof(struct till),
                    .initial_state = &(struct till){0}, .start = start_till, .fields = till_fields,
                    .allow = AO_PAUSE | AO_LATE_TIMERS, .process = "shop", .user = user);
    ao_add_memory(till, (ao_memory){.enter = hook, .leave = hook, .reset = hook, .user = user});
    ao_on(till, "Sell", sell, .ready = is_open, .optional = false, .user = user);
    ao_on(till, "*", open_till);
    ao_node *ledger = ao_add_node(world, "ledger", .fields = ledger_fields, .allow = AO_CRASH);
    ao_on(ledger, "Pay", pay, .describe = show_sale);
    ao_on(ledger, "Saved", saved);
    ao_add_database(world, "db",
                    .schema = "CREATE TABLE sales (id INTEGER PRIMARY KEY, name); CREATE TABLE shops (name);"
                              "INSERT INTO shops VALUES ('one')",
                    .tables = "shops", .allow = 0);
    ao_accept(ao_add_blocking_node(world, "echo", .start = serve), "Echo", .optional = false);
    ao_accept(ao_isolate(ao_add_blocking_node(world, "caller", .state_size = 8, .start = call,
                                              .fields = caller_fields)),
              "Echoed");

    ao_link(world, .from = "till", .to = "ledger", .type = "Pay", .allow = AO_DUPLICATE,
            .latency_us = AO_MS(2));
    ao_link(world, .from = "caller", .to = "echo", .both_ways = true, .ordered = true,
            .allow = AO_EVERYTHING & AO_LOSE, .max_delay_us = AO_MS(500));
    ao_contract(world, .horizon_us = AO_SECONDS(1), .settle_us = AO_SECONDS(5), .max_drops = 9,
                .max_crashes = 9, .max_delay_us = AO_SECONDS(1), .max_outage_us = AO_SECONDS(1),
                .max_events = 10000);
    ao_token_kind(world, "sale", .where = AO_STORE, .at_most_once = true);
    ao_token_kind(world, "coupon", .where = AO_MEMORY, .replicas = "till");
    ao_check(world, .name = "a sale", .goal = has_sold, .at_end = check_rows, .after_step = use_host,
             .nodes = "til*", .user = user);
    ao_agree(world, "all sales are booked", "till.sold, ledger.sold");
    ao_sometimes(world, "an alarm");
}

static void late_sale(ao_world *world) {
    ao_command(world, "till", "Sell", AO_AFTER_HEAL + AO_MS(1), "{\"id\": 2, \"to\": \"ann\"}");
}

static void early_sale(ao_world *world) {
    ao_command(world, "till", "Sell", (int64_t)ao_random(NULL, "time", AO_MS(9)),
               "{\"id\": %d, \"to\": \"ann\"}", 1);
}

static const ao_scenario scenarios[] = {
    {.name = "day", .summary = "two sales", .setup = late_sale, .workload = early_sale}, {0}};
static const ao_choice bugs[] = {{"repeat", "a sale is booked again"}, {0}};
static const ao_option options[] = {
    {"price", "of a sale", "250", NULL}, {.name = "bug", .choices = bugs}, {0}};

AO_MODEL("whole-api", .summary = "uses everything", .rules = 2, .setup = setup, .scenarios = scenarios,
         .options = options);
