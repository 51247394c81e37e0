/* What open transactions do that PostgreSQL cannot be asked about: crashes, tokens, SQLite's own SQL,
 * mistakes. */
#include "../own_code/scripted.h"
#include "clients.h"

#include <anyorder/text.h>

#define B CONNECTIONS_OF_A /* the other client's connection */

#define assert_answered(connection, expected) \
    do { \
        assert_string_equal(clients_report(), ""); \
        assert_string_equal(clients_take(connection), expected); \
    } while (0)
#define assert_gives(connection, sql, expected) \
    do { \
        clients_send(connection, sql); \
        assert_answered(connection, expected); \
    } while (0)
#define assert_waits(connection, sql) assert_gives(connection, sql, "")
#define assert_report_has(text) \
    do { \
        if (!strstr(clients_report(), text)) fail_msg("no \"%s\" in: %s", text, clients_report()); \
    } while (0)

static const char accounts[] =
    "CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER); INSERT INTO t VALUES (1, 10), (2, 20);"
    "CREATE SEQUENCE s;";

static ao_script *open_with(const char *schema, ao_isolation isolation) {
    return clients_open((ao_database_config){.schema = schema, .tables = "t", .isolation = isolation});
}

static void bounce(ao_script *script, const char *node) {
    ao_script_crash(script, node);
    ao_script_run_for(script, AO_MS(10));
    ao_script_restart(script, node);
    ao_script_run_for(script, AO_MS(10));
}

TEST(checks_and_fields_see_only_what_is_committed) {
    ao_script *script = open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; UPDATE t SET v = 11 WHERE id = 1 RETURNING v", "(11)");
    assert_string_equal(ao_script_field(script, "db.t.1.v"), "10");
    assert_int_equal(ao_sql_read(ao_find("db"), "SELECT sum(v) FROM t").values->integer, 30);
    assert_gives(0, "COMMIT", "ok");
    assert_string_equal(ao_script_field(script, "db.t.1.v"), "11");
    ao_sql_read(ao_find("db"), "SELECT nextval('s')");
    ao_script_step(script);
    assert_report_has("a check only reads");
}

TEST(later_requests_wait_behind_one_that_waits) {
    open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; UPDATE t SET v = v + 1", "changed 2");
    assert_waits(1, "INSERT INTO t VALUES (3, nextval('s')); UPDATE t SET v = 2 * v WHERE id = 1");
    assert_waits(1, "SELECT v FROM t");
    assert_waits(2, "UPDATE t SET v = v + 100 WHERE id = 1 RETURNING v");
    assert_gives(0, "COMMIT", "ok");
    assert_answered(1, "changed 2; (22)(21)(1)");
    assert_answered(2, "(122)");
}

TEST(a_crash_of_the_database_ends_every_transaction) {
    ao_script *script = open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; UPDATE t SET v = 0; SELECT nextval('s')", "(1)");
    assert_gives(1, "BEGIN", "ok");
    assert_waits(2, "DELETE FROM t");
    bounce(script, "db");
    assert_answered(2, "error 08006");
    assert_gives(0, "INSERT INTO t VALUES (3, 0)", "error 08006");
    assert_gives(0, "INSERT INTO t VALUES (3, 0)", "error 08006");
    assert_gives(0, "COMMIT", "error 08006");
    assert_gives(0, "SELECT sum(v), count(*), nextval('s') FROM t", "(30,2,2)");
    assert_gives(1, "BEGIN; DELETE FROM t; COMMIT", "changed 2");
}

TEST(a_crash_right_after_a_commit_keeps_it_and_runs_no_waiter) {
    ao_script *script = open_with(accounts, AO_READ_COMMITTED);
    ao_script_fault(script, "crash db in a->db Sql #2 after 1 effects for 1s");
    assert_gives(0, "BEGIN; UPDATE t SET v = 1", "changed 2");
    assert_waits(B, "UPDATE t SET v = 2");
    assert_waits(0, "COMMIT");
    ao_script_run_for(script, AO_SECONDS(2));
    assert_answered(0, "error 08006");
    assert_answered(B, "error 08006");
    assert_gives(B, "SELECT v FROM t", "(1)(1)");
}

TEST(a_crash_of_a_client_releases_its_locks) {
    ao_script *script = open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; UPDATE t SET v = 0", "changed 2");
    assert_waits(B, "UPDATE t SET v = v + 1 WHERE id = 1 RETURNING v");
    ao_script_crash(script, "a");
    ao_script_run_for(script, AO_MS(200));
    assert_answered(B, "(11)");
    ao_script_restart(script, "a");
    assert_gives(0, "BEGIN; DELETE FROM t", "changed 2");
    bounce(script, "a");
    assert_gives(0, "COMMIT; SELECT id FROM t FOR UPDATE SKIP LOCKED", "(1)(2)");
}

TEST(a_commit_can_outlive_its_client_unless_its_locks_are_gone) {
    for (int is_in_the_way = 0; is_in_the_way < 2; is_in_the_way++) {
        ao_script *script = open_with(accounts, AO_READ_COMMITTED);
        assert_gives(0, "BEGIN; UPDATE t SET v = 0", "changed 2");
        ao_script_lag(script, "a->db Sql", AO_SECONDS(1));
        assert_waits(0, "INSERT INTO t VALUES (3, 0); COMMIT");
        bounce(script, "a");
        assert_gives(B, is_in_the_way ? "SELECT v FROM t FOR SHARE" : "SELECT v FROM t", "(10)(20)");
        ao_script_run_for(script, AO_SECONDS(2));
        assert_answered(0, "");
        assert_gives(B, "SELECT v FROM t", is_in_the_way ? "(10)(20)" : "(0)(0)(0)");
    }
}

TEST(the_idle_timeout_ends_a_transaction_whose_commit_was_lost) {
    ao_script *script = clients_open((ao_database_config){
        .schema = accounts, .isolation = AO_READ_COMMITTED, .idle_timeout_us = AO_SECONDS(5)});
    assert_gives(0, "BEGIN", "ok");
    ao_script_run_for(script, AO_SECONDS(4));
    assert_gives(0, "UPDATE t SET v = 0", "changed 2");
    ao_script_drop(script, "a->db Sql", 1);
    assert_waits(0, "COMMIT");
    assert_waits(B, "SELECT v FROM t FOR UPDATE");
    ao_script_run_for(script, AO_SECONDS(4));
    assert_answered(B, "");
    ao_script_run_for(script, AO_SECONDS(1));
    assert_answered(B, "(10)(20)");
    assert_gives(0, "COMMIT", "error 25P03");
}

TEST(a_wait_with_no_end_does_not_keep_the_run_going) {
    ao_script *script = open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; DELETE FROM t", "changed 2");
    assert_waits(B, "DELETE FROM t");
    ao_script_finish(script);
    assert_answered(B, "");
}

TEST(a_schedule_can_choose_the_victim_of_a_deadlock) {
    for (int victim = 0; victim < 2; victim++) {
        ao_script *script = open_with(accounts, AO_READ_COMMITTED);
        if (victim == 0) ao_script_fault(script, "choose db victim #1 = 1");
        assert_gives(0, "BEGIN; DELETE FROM t WHERE id = 1", "changed 1");
        assert_gives(1, "BEGIN; DELETE FROM t WHERE id = 2", "changed 1");
        assert_waits(0, "DELETE FROM t WHERE id = 2");
        clients_send(1, "DELETE FROM t WHERE id = 1");
        assert_answered(victim, "error 40P01");
        assert_answered(!victim, "changed 1");
    }
}

TEST(tokens_count_at_the_commit_and_once) {
    open_with("CREATE TABLE t (id INTEGER PRIMARY KEY, v); CREATE TABLE audit (id); INSERT INTO t VALUES (1, "
              "0), (2, 0);"
              "CREATE TRIGGER paid AFTER UPDATE ON t BEGIN INSERT INTO audit VALUES (NEW.id);"
              "SELECT ao_issue('payment', NEW.id), ao_apply('payment', NEW.id); END;",
              AO_SERIALIZABLE);
    assert_gives(0, "BEGIN; UPDATE t SET v = 1 WHERE id = 1", "changed 1");
    assert_waits(1, "BEGIN; UPDATE t SET v = 1 WHERE id = 1");
    assert_gives(0, "ROLLBACK; UPDATE t SET v = 1 WHERE id = 2", "changed 1");
    assert_gives(1, "COMMIT; SELECT id FROM audit ORDER BY id", "changed 1; (1)(2)");
    assert_gives(0, "BEGIN; UPDATE t SET v = 2 WHERE id = 1", "changed 1");
    clients_send(0, "COMMIT");
    assert_report_has("token applied twice: payment");
}

TEST(time_chance_and_ids_do_not_fail_a_serializable_commit) {
    ao_script *script = open_with(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v, at DEFAULT CURRENT_TIMESTAMP); CREATE SEQUENCE s;",
        AO_SERIALIZABLE);
    assert_gives(0, "BEGIN; INSERT INTO t (v) VALUES (random()), (randomblob(20)), (nextval('s'))",
                 "changed 3");
    ao_script_run_for(script, AO_SECONDS(5));
    assert_gives(0, "INSERT INTO t (v) VALUES (changes() || last_insert_rowid() || currval('s')) RETURNING *",
                 "(4,331,2024-01-01 00:00:00)");
    assert_gives(1, "INSERT INTO t (v) VALUES (nextval('s')) RETURNING *", "(5,2,2024-01-01 00:00:05)");
    assert_gives(0, "SELECT nextval('s'); COMMIT", "(3)");
}

TEST(every_way_to_declare_an_id_draws_it_outside_the_transaction) {
    static const char *const columns[] = {"id INTEGER PRIMARY KEY, v",
                                          "id integer not null primary key autoincrement, v",
                                          "\"id\" INTEGER, v, CONSTRAINT key PRIMARY KEY (ID)",
                                          "id BIGSERIAL PRIMARY KEY, v",
                                          "v, id serial",
                                          "id INTEGER GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, v",
                                          "id BIGINT GENERATED ALWAYS AS IDENTITY, v",
                                          "id INTEGER PRIMARY KEY DEFAULT nextval('s'), v -- a comment\n"};
    for (size_t at = 0; at < sizeof columns / sizeof *columns; at++) {
        char schema[200];
        snprintf(schema, sizeof schema, "CREATE SEQUENCE s; CREATE TABLE IF NOT EXISTS t (%s)", columns[at]);
        open_with(schema, AO_SNAPSHOT_ISOLATION);
        assert_gives(0, "BEGIN; INSERT INTO t (v) VALUES (0) RETURNING id", "(1)");
        assert_gives(
            1, "BEGIN; INSERT INTO t (v) VALUES (0); ROLLBACK; INSERT INTO t (v) VALUES (0) RETURNING id",
            "(3)");
        assert_gives(0, "COMMIT; SELECT id FROM t ORDER BY id", "(1)(3)");
    }
}

TEST(an_integer_primary_key_keeps_its_ways) {
    open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "INSERT INTO t VALUES (NULL, 0), (7, 0), (NULL, 0) RETURNING id", "(3)(7)(8)");
    assert_gives(0, "INSERT INTO t VALUES ('x', 0)", "error 23514");
    assert_gives(0, "INSERT OR IGNORE INTO t VALUES (7, 1); REPLACE INTO t VALUES (8, 1), (NULL, 1)",
                 "changed 2");
    assert_gives(0, "INSERT OR ROLLBACK INTO t VALUES (7, 1)", "error 23505");
    assert_gives(0, "SELECT id FROM t WHERE v = 1", "(8)(9)");
}

TEST(rows_come_back_as_they_were) {
    open_with("CREATE TABLE t (a, b REAL, twice AS (2 * b) STORED); INSERT INTO t VALUES ('x', 1), ('x', 1);"
              "ALTER TABLE t ADD COLUMN c DEFAULT 7; CREATE UNIQUE INDEX name ON t (lower(a)) WHERE b > 1;"
              "CREATE VIEW shown AS SELECT a FROM t;"
              "CREATE TRIGGER put INSTEAD OF INSERT ON shown BEGIN INSERT INTO t (a, b) VALUES (NEW.a, 0);"
              "UPDATE t SET b = 2.5 WHERE b = 0; END;",
              AO_SNAPSHOT_ISOLATION);
    assert_gives(0, "BEGIN; SELECT count(*) FROM t", "(2)");
    assert_gives(1, "DELETE FROM t; BEGIN; INSERT INTO shown VALUES ('Y')", "changed 2");
    assert_gives(0, "SELECT *, typeof(b) FROM t", "(x,1,2,7,real)(x,1,2,7,real)");
    assert_waits(2, "INSERT INTO shown VALUES ('y')");
    assert_gives(1, "COMMIT; SELECT * FROM t", "(Y,2.5,5,7)");
    assert_answered(2, "error 23505");
}

TEST(a_wide_row_waits_for_its_key) {
    ao_text schema = {0};
    ao_text_add(&schema, "CREATE TABLE t (");
    for (int column = 0; column < 250; column++) ao_text_format(&schema, "c%d, ", column);
    ao_text_add(&schema, "name UNIQUE); INSERT INTO t (name) VALUES ('x')");
    open_with(schema.bytes, AO_READ_COMMITTED);
    assert_gives(0, "BEGIN; DELETE FROM t", "changed 1");
    assert_waits(1, "INSERT INTO t (name) VALUES ('x')");
    assert_gives(0, "COMMIT", "ok");
    assert_answered(1, "changed 1");
    clients_close();
    ao_text_free(&schema);
}

TEST(spelling_makes_no_difference) {
    open_with(accounts, AO_READ_COMMITTED);
    assert_gives(0, "/* ; */ begin\twork\r\nIsolation -- COMMIT;\r\n level repeatable/**/read;;", "ok");
    assert_gives(
        0, "select 'FOR UPDATE; COMMIT', v AS \"for\" from [t] `x y` where id=1 for\r\n\tupdate -- of u",
        "(FOR UPDATE; COMMIT,10)");
    assert_gives(1, "SeLeCt id FrOm main.T for update skip locked --", "(2)");
    clients_send_request(
        (ao_sql){"SELECT ?; SELECT ?, id FROM t WHERE ? < id OR id = ? LIMIT ? FOR SHARE SKIP LOCKED",
                 AO_VALUES(AO_INT(0), AO_TEXT("free"), AO_INT(1), AO_INT(1), AO_INT(1)), .connection = 1});
    assert_answered(1, "(free,2)");
    assert_gives(1, "UPDATE t SET v = 0 WHERE id = 2", "changed 1");
    assert_gives(0, "select v from t where id = 2; end transaction -- done", "(20)");
}

TEST(what_it_cannot_do_is_refused) {
    static const char *const requests[][2] = {
        {"savepoint a", "no savepoints"},
        {"BEGIN; ROLLBACK TO a", "no savepoints"},
        {"CREATE TABLE u (a)", "belong in the schema"},
        {"LOCK TABLE t", "a statement is SELECT"},
        {"PRAGMA foreign_keys = OFF", "a statement is SELECT"},
        {"BEGIN IMMEDIATE", "a transaction can be READ ONLY"},
        {"SELECT rowid FROM t", "cannot name a rowid"},
        {"SELECT * FROM u", "no such table: u"},
        {"SELECT (", "incomplete input"},
        {"SELECT ?", "more parameters than values"},
        {"SELECT :a", "parameters are written ?"},
        {"SELECT nextval('z')", "no sequence 'z'"},
        {"SELECT currval('s')", "needs a nextval()"},
        {"SELECT count(*) FROM t FOR UPDATE", "does not go with aggregates"},
        {"SELECT 1 FOR UPDATE", "needs a table"},
        {"SELECT 1 FROM FOR UPDATE", "tables, and not of a view"},
        {"DELETE FROM t FOR UPDATE", "belongs at the end of a SELECT"},
        {"SELECT * FROM (SELECT * FROM t) FOR UPDATE", "not of a view or a subquery"},
        {"SELECT * FROM t FOR UPDATE OF u", "names a table that its FROM does not have"},
        {"SELECT * FROM t FOR UPDATE OF", "names a table that its FROM does not have"},
        {"SELECT (SELECT v FROM t WHERE id = u.v FOR UPDATE) FROM t u", "must be able to run by itself"},
        {"INSERT OR IGNORE INTO t VALUES (NULL, 1)", "leave the id's column out"}};
    for (size_t at = 0; at < sizeof requests / sizeof *requests; at++) {
        open_with(accounts, AO_READ_COMMITTED);
        clients_send(0, requests[at][0]);
        assert_report_has(requests[at][1]);
    }
}

TEST(so_is_a_schema_or_a_setting) {
    static const char *const schemas[][2] = {
        {"CREATE TABLE t (id PRIMARY KEY) without rowid", "leave out WITHOUT ROWID"},
        {"CREATE VIRTUAL TABLE t USING fts5(a)", "no TEMP, virtual or attached tables"},
        {"CREATE TABLE t (a, b AS (a))", "must be STORED"},
        {"CREATE TABLE t (id \"INTEGER\" PRIMARY KEY)", "without quotes"},
        {"CREATE TABLE t (a REFERENCES u)", "refers to a table or a key that is not there"},
        {"CREATE TABLE t (a); ALTER TABLE t ADD id SERIAL", "belongs in its CREATE TABLE"},
        {"CREATE TABLE t (a); BEGIN", "has a BEGIN and no COMMIT"},
        {"CREATE TABLE t (", "in the database's schema"},
        {"CREATE SEQUENCE s CYCLE", "a sequence is written"},
        {"CREATE SEQUENCE s; CREATE SEQUENCE S", "two sequences have one name"}};
    for (size_t at = 0; at < sizeof schemas / sizeof *schemas; at++) {
        open_with(schemas[at][0], AO_READ_COMMITTED);
        assert_report_has(schemas[at][1]);
    }
    open_with(accounts, AO_SERIALIZABLE + 1);
    assert_report_has("isolation must be one of");
    clients_open((ao_database_config){.idle_timeout_us = 1});
    assert_report_has("needs the setting \"isolation\"");
    open_with("CREATE TABLE t (a)", AO_ONE_REQUEST);
    clients_send(0, "BEGIN");
    assert_report_has("the setting \"isolation\"");
}

TEST(the_clock_is_the_node_s) {
    for (ao_isolation isolation = AO_ONE_REQUEST; isolation <= AO_READ_COMMITTED; isolation++) {
        ao_script *script = clients_open((ao_database_config){.allow = AO_CLOCK, .isolation = isolation});
        ao_script_fault(script, "clock db by +30s at 1ms");
        ao_script_run_for(script, AO_SECONDS(1));
        assert_gives(0, "SELECT CURRENT_TIME", "(00:00:31)");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_and_fields_see_only_what_is_committed),
        cmocka_unit_test(later_requests_wait_behind_one_that_waits),
        cmocka_unit_test(a_crash_of_the_database_ends_every_transaction),
        cmocka_unit_test(a_crash_right_after_a_commit_keeps_it_and_runs_no_waiter),
        cmocka_unit_test(a_crash_of_a_client_releases_its_locks),
        cmocka_unit_test(a_commit_can_outlive_its_client_unless_its_locks_are_gone),
        cmocka_unit_test(the_idle_timeout_ends_a_transaction_whose_commit_was_lost),
        cmocka_unit_test(a_wait_with_no_end_does_not_keep_the_run_going),
        cmocka_unit_test(a_schedule_can_choose_the_victim_of_a_deadlock),
        cmocka_unit_test(tokens_count_at_the_commit_and_once),
        cmocka_unit_test(time_chance_and_ids_do_not_fail_a_serializable_commit),
        cmocka_unit_test(every_way_to_declare_an_id_draws_it_outside_the_transaction),
        cmocka_unit_test(an_integer_primary_key_keeps_its_ways),
        cmocka_unit_test(rows_come_back_as_they_were),
        cmocka_unit_test(a_wide_row_waits_for_its_key),
        cmocka_unit_test(spelling_makes_no_difference),
        cmocka_unit_test(what_it_cannot_do_is_refused),
        cmocka_unit_test(so_is_a_schema_or_a_setting),
        cmocka_unit_test(the_clock_is_the_node_s),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    clients_close();
    return failures;
}
