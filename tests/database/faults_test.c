/* Clients that retry as real ones must, under crashes, losses and deadlocks: the search finds nothing, unless
 * they take a COMMIT with no reply for one that failed. */
#include "../own_code/scripted.h"

#include <anyorder/database.h>

static const char schema[] =
    "CREATE TABLE accounts (id INTEGER PRIMARY KEY, cents INTEGER);"
    "CREATE TABLE payments (id SERIAL PRIMARY KEY, payer INTEGER REFERENCES accounts, key TEXT UNIQUE);"
    "CREATE TRIGGER paid AFTER INSERT ON payments BEGIN SELECT ao_apply('payment', NEW.payer); END;"
    "INSERT INTO accounts VALUES (1, 100), (2, 100);";

static const char *const statements[] = {
    "BEGIN; INSERT INTO payments (payer, key) VALUES (?1, ?2)",
    "UPDATE accounts SET cents = cents - 10 * ?1 WHERE id = ?1 AND ?2 NOTNULL",
    "UPDATE accounts SET cents = cents + 10 * ?1 WHERE id = 3 - ?1 AND ?2 NOTNULL", "COMMIT"};
enum { COMMIT = 3 };

/* Each attempt has a connection of its own, whose number is also its tag. */
struct client {
    uint64_t attempt;
    size_t next;
};

static int payer_of(const ao_node *node) {
    return ao_name(node)[strlen("client")] - '0';
}

static void send_next(ao_node *node) {
    const struct client *client = ao_state(node);
    ao_sql_value values[] = {AO_INT(payer_of(node)),
                             ao_option_int("careless") ? AO_INT(client->attempt) : AO_TEXT(ao_name(node))};
    ao_sql_send(node, "db", "Sql", statements[client->next], values, client->next == COMMIT ? 0 : 2,
                client->attempt, client->attempt);
    ao_timer_cancel(node, .name = "Retry");
    ao_timer_set(node, "Retry", AO_SECONDS(3));
}

static void begin(ao_node *node) {
    *(struct client *)ao_state(node) = (struct client){.attempt = ao_random(node, "attempt", 0)};
    ao_token_issue(node, "payment", (uint64_t)payer_of(node));
    ao_commit(node);
    send_next(node);
}

static void retry(ao_node *node, const ao_message *timer) {
    (void)timer;
    begin(node);
}

static void take_reply(ao_node *node, const ao_message *reply) {
    struct client *client = ao_state(node);
    ao_sql_rows rows = ao_sql_reply(reply);
    if (rows.tag != client->attempt) return;
    bool is_paid = rows.error ? !strcmp(rows.sqlstate, "23505") : client->next++ == COMMIT;
    if (is_paid) {
        ao_timer_cancel(node, .name = "Retry");
    } else if (rows.error) { /* the pauses differ, or the two would meet again */
        ao_timer_cancel(node, .name = "Retry");
        ao_timer_set(node, "Retry", AO_MS(50) * payer_of(node));
    } else {
        send_next(node);
    }
}

static void setup(ao_world *world) {
    ao_add_database(world, "db", schema, "accounts", .isolation = (ao_isolation)ao_option_int("isolation"),
                    .idle_timeout_us = AO_SECONDS(2));
    for (const char *const *name = (const char *[]){"client1", "client2", NULL}; *name; name++) {
        ao_node *client = ao_add_node(world, *name, sizeof(struct client), .start = begin);
        ao_on(client, "Sql", take_reply);
        ao_on(client, "Retry", retry);
    }
    ao_contract(world, .allow = AO_LOSE | AO_CRASH | AO_PAUSE | AO_LATE_TIMERS);
    ao_token_kind(world, "payment", .where = AO_STORE);
}

static const ao_option options[] = {{.name = "isolation"}, {.name = "careless"}, {0}};
static const ao_model model = {"faults", .setup = setup, .options = options};

TEST(careful_clients_pay_once_at_every_level) {
    ao_expect_no_failure(300, &model, .set = "isolation=1", .on_failure = fail_test);
    ao_expect_no_failure(300, &model, .set = "isolation=2", .on_failure = fail_test);
    ao_expect_no_failure(300, &model, .set = "isolation=3", .on_failure = fail_test);
}

TEST(careless_ones_pay_twice) {
    assert_false(
        ao_expect_no_failure(300, &model, .set = "isolation=1;careless=1", .on_failure = keep_report));
    assert_reported("token applied twice: payment");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(careful_clients_pay_once_at_every_level),
                                       cmocka_unit_test(careless_ones_pay_twice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
