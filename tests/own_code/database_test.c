#include "scripted.h"

#include <anyorder/database.h>

static const char schema[] =
    "PRAGMA foreign_keys = ON;"
    "CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance INTEGER CHECK (balance >= 0), note TEXT);"
    "CREATE TABLE payments (serial TEXT, account REFERENCES accounts DEFERRABLE INITIALLY DEFERRED);"
    "CREATE TRIGGER paid AFTER INSERT ON payments BEGIN SELECT ao_apply('payment', NEW.serial); END;"
    "INSERT INTO accounts VALUES (1, 100, NULL), (2, 0, NULL);";

struct app {
    int64_t changes, first, count, tag;
    char error[100];
    bool is_paid;
};

static void run_sql(ao_node *app, const ao_message *command) {
    ao_token_issue(app, "payment", 0, "A-1");
    ao_commit(app);
    ao_sql_send(app, "db", "Sql", ao_argument_text(command, "sql"), .tag = 9);
}

static void take_reply(ao_node *node, const ao_message *reply) {
    struct app *app = ao_state(node);
    ao_sql_rows rows = ao_sql_reply(reply);
    *app = (struct app){rows.changes, rows.values[0].integer, (int64_t)rows.count, (int64_t)rows.tag,
                        .is_paid = true};
    snprintf(app->error, sizeof app->error, "%s", rows.error ? rows.error : "");
}

static void pay(ao_node *node, const ao_message *message) {
    (void)message;
    if (((struct app *)ao_state(node))->is_paid) return;
    ao_token_issue(node, "payment", 0, "A-1");
    ao_commit(node);
    ao_sql_send(node, "db", "Sql",
                ao_option_int("careless") ? "INSERT INTO payments VALUES (?, ?)"
                                          : "INSERT INTO payments SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 "
                                            "FROM payments WHERE serial = ?1)",
                AO_VALUES(AO_TEXT("A-1"), AO_INT(2)));
    ao_timer_set(node, "Pay", AO_SECONDS(1));
}

static void transfer(ao_node *app, void *cents) {
    ao_sql_send(
        app, "db", "Sql",
        "UPDATE accounts SET balance = balance + ?, note = ? WHERE id = 2;"
        "UPDATE accounts SET balance = balance - ? WHERE id = 1; SELECT balance FROM accounts ORDER BY id;",
        AO_VALUES(AO_INT(*(int *)cents), AO_TEXT("'); DROP TABLE accounts; --"), AO_INT(*(int *)cents)));
}

static void setup(ao_world *world) {
    ao_add_database(world, "db", schema, ao_option_text("tables"), AO_CRASH);
    ao_node *app = ao_add_node(world, "app", .state_size = sizeof(struct app));
    ao_on(app, "Run", run_sql);
    ao_on(app, "Pay", pay);
    ao_on(app, "Sql", take_reply);
    ao_link(world, .allow = AO_EVERYTHING);
    ao_token_kind(world, "payment", .where = AO_STORE, .at_most_once = true);
    ao_command(world, "app", "Pay", 0, NULL);
}

static const ao_option options[] = {{"tables", .fallback = "accounts, payments"}, {.name = "careless"}, {0}};
static const ao_model model = {"database", .setup = setup, .options = options};

static ao_script *open_idle(void (*on_failure)(ao_site, const char *, void *)) {
    return ao_script_open(&model, .without_commands = true, .on_failure = on_failure);
}

static const struct app *run(ao_script *script, const char *sql) {
    ao_script_command(script, "app", "Run", "{\"sql\": \"%s\"}", sql);
    ao_script_run_for(script, AO_SECONDS(1));
    return ao_state(ao_find("app"));
}

TEST(a_request_is_one_transaction) {
    ao_script *script = open_idle(fail_test);
    const struct app *app = ao_state(ao_find("app"));
    ao_script_call(script, "app", transfer, &(int){30});
    ao_script_run_for(script, AO_MS(2));
    assert_true(app->changes == 2 && app->first == 70 && app->count == 2 && !*app->error);
    ao_script_call(script, "app", transfer, &(int){71});
    ao_script_run_for(script, AO_MS(2));
    assert_non_null(strstr(app->error, "CHECK constraint failed"));
    ao_expect_field(script, "db.accounts.2.balance", "30");
    ao_expect_field(script, "db.accounts.2.note", "'); DROP TABLE accounts; --");
    assert_non_null(strstr(run(script, "INSERT INTO payments VALUES ('A-1', 77)")->error, "FOREIGN KEY"));
    assert_int_equal(run(script, "INSERT INTO payments VALUES ('A-1', 1)")->tag, 9);
    ao_script_finish(script); /* the token of the request that was rolled back did not count */
    ao_script_close(script);
}

TEST(it_can_commit_and_lose_the_reply) {
    ao_script *script = open_idle(fail_test);
    ao_script_fault(script, "crash db in app->db Sql #1 after 1 effects for 5s");
    assert_false(run(script, "UPDATE accounts SET balance = 5")->is_paid);
    assert_null(ao_state(ao_find("db")));
    assert_int_equal(ao_sql_read(ao_find("db"), "SELECT sum(balance) FROM accounts").values[0].integer, 10);
    ao_script_finish(script);
    ao_expect_field(script, "db.accounts.1.balance", "5");
    ao_script_close(script);
}

TEST(time_and_chance_are_simulated) {
    ao_script *script = open_idle(fail_test), *again = open_idle(fail_test);
    ao_script_run_for(script, AO_SECONDS(5));
    assert_int_equal(run(script, "SELECT CURRENT_TIMESTAMP = '2024-01-01 00:00:05'")->first, 1);
    assert_int_equal(run(script, "SELECT datetime('now', 'localtime') = CURRENT_TIMESTAMP")->first, 1);
    int64_t drawn = run(script, "SELECT random() + length(randomblob(3))")->first;
    assert_int_equal(run(again, "SELECT random() + length(randomblob(3))")->first, drawn);
    assert_int_not_equal(run(again, "SELECT random()")->first, drawn - 3);
    ao_script_close(script), ao_script_close(again);
}

TEST(a_whole_real_is_the_token_of_that_number) {
    ao_script *script = open_idle(keep_report);
    run(script,
        "SELECT ao_issue('payment', 3, 5), ao_apply('payment', 3.0, '5'), ao_apply('payment', 3, 5.0)");
    assert_reported("token applied twice: payment");
    ao_script_close(script);
}

TEST(every_run_starts_from_the_schema_and_a_search_finds_the_careless_retry) {
    ao_expect_no_failure(3000, &model, .on_failure = fail_test);
    assert_false(ao_expect_no_failure(3000, &model, .set = "careless=1", .on_failure = keep_report));
    assert_reported("token applied twice: payment");
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"SELEC 1", "syntax error"},
        {"SELECT * FROM acounts", "no such table: acounts"},
        {"SELECT ?", "more parameters than values"},
        {"SELECT ao_apply('payment', 1.5)", "id is a whole number or a text"},
        {"SELECT ao_apply('payment', NULL)", "id is a whole number or a text"},
        {"SELECT ao_apply('payment', x'0001')", "use hex()"},
        {"SELECT ao_apply('payment', 1, 12.5)", "amount is a whole number"},
        {"COMMIT", "a request is one transaction"},
        {"CREATE TEMP TABLE kept (a)", "a request is one transaction"}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        ao_script *script = open_idle(keep_report);
        run(script, cases[at][0]);
        assert_reported(cases[at][1]);
        ao_script_close(script);
    }
    ao_script_close(ao_script_open(&model, .set = "tables=acounts", .on_failure = keep_report));
    assert_reported("no table or view \"acounts\"; did you mean \"accounts\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_is_one_transaction),
        cmocka_unit_test(it_can_commit_and_lose_the_reply),
        cmocka_unit_test(time_and_chance_are_simulated),
        cmocka_unit_test(every_run_starts_from_the_schema_and_a_search_finds_the_careless_retry),
        cmocka_unit_test(a_whole_real_is_the_token_of_that_number),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
