/* The known anomalies and locking patterns, at each level, in anyorder and in PostgreSQL.
 * Usage: classics_test SOCKET_FOLDER */
#include "history.h"
#include "postgres.h"

#include <stdio.h>

static const subject accounts = {
    "CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER); CREATE TABLE log (id "
    "SERIAL PRIMARY KEY, v INTEGER);"
    "CREATE TABLE owned (t INTEGER REFERENCES t ON DELETE CASCADE);"
    "CREATE TABLE kept (t INTEGER REFERENCES t ON DELETE RESTRICT);",
    "INSERT INTO t VALUES (1, 10), (2, 20), (3, 30);",
    "DELETE FROM kept; DELETE FROM t; DELETE FROM log; SELECT setval('log_id_seq', 1, false);",
    LIST("SELECT * FROM t ORDER BY id", "SELECT * FROM log ORDER BY id")};

/* Each line is a connection's number and its statement. The one with a * shows the anomaly. */
typedef struct classic {
    const char *name;
    const char *const *lines;
    const char *marked[3]; /* its reply at read committed, snapshot and serializable */
    /* Where the two differ by design: the levels as in "RS-", and PostgreSQL's reply in the first such place.
     */
    const char *differs_at, *theirs;
} classic;

#define CONFLICT "error 40001"
#define AT_ALL(reply) .marked = {reply, reply, reply}
#define ONLY_COMMITTED(reply, otherwise) .marked = {reply, otherwise, otherwise}

static const classic classics[] = {
    {"dirty write",
     LIST("0 BEGIN", "1 BEGIN", "0 UPDATE t SET v = 11 WHERE id = 1", "1*UPDATE t SET v = 12 WHERE id = 1",
          "0 UPDATE t SET v = 21 WHERE id = 2", "0 COMMIT", "1 UPDATE t SET v = 22 WHERE id = 2", "1 COMMIT"),
     ONLY_COMMITTED("changed 1", CONFLICT)},
    {"dirty read", LIST("0 BEGIN", "0 UPDATE t SET v = 0", "1*SELECT sum(v) FROM t", "0 ROLLBACK"),
     AT_ALL("(60)")},
    {"read skew",
     LIST("0 BEGIN", "0 SELECT v FROM t WHERE id = 1", "1 UPDATE t SET v = v + 15 - 10 * id WHERE id < 3",
          "0*SELECT v FROM t WHERE id = 2", "0 COMMIT"),
     ONLY_COMMITTED("(15)", "(20)")},
    {"phantom",
     LIST("0 BEGIN", "0 SELECT count(*) FROM t", "1 INSERT INTO t VALUES (4, 40)", "0*SELECT count(*) FROM t",
          "0 COMMIT"),
     ONLY_COMMITTED("(4)", "(3)")},
    {"the snapshot is that of the first query",
     LIST("0 BEGIN", "1 DELETE FROM t WHERE id = 3", "0*SELECT count(*) FROM t", "0 COMMIT"), AT_ALL("(2)")},
    {"lost update",
     LIST("0 BEGIN", "1 BEGIN", "0 SELECT v FROM t WHERE id = 1", "1 SELECT v FROM t WHERE id = 1",
          "0 UPDATE t SET v = 11 WHERE id = 1", "0 COMMIT", "1*UPDATE t SET v = 11 WHERE id = 1", "1 COMMIT"),
     ONLY_COMMITTED("changed 1", CONFLICT)},
    {"FOR UPDATE loses none",
     LIST("0 BEGIN", "1 BEGIN", "0 SELECT v FROM t WHERE id = 1 FOR UPDATE",
          "1*SELECT v FROM t WHERE id = 1 FOR UPDATE", "0 UPDATE t SET v = 11 WHERE id = 1", "0 COMMIT",
          "1 COMMIT"),
     ONLY_COMMITTED("(11)", CONFLICT)},
    {"write skew",
     LIST("0 BEGIN", "1 BEGIN", "0 SELECT sum(v) FROM t", "1 SELECT sum(v) FROM t",
          "0 UPDATE t SET v = -40 WHERE id = 1", "1 UPDATE t SET v = -30 WHERE id = 2", "0 COMMIT",
          "1*COMMIT"),
     .marked = {"ok", "ok", CONFLICT}},
    {"write skew on rows that are not there",
     LIST("0 BEGIN", "1 BEGIN", "0 SELECT id FROM t WHERE v = 7 FOR UPDATE",
          "1 SELECT id FROM t WHERE v = 7 FOR UPDATE", "0 INSERT INTO t VALUES (4, 7)",
          "1 INSERT INTO t VALUES (5, 7)", "0 COMMIT", "1*COMMIT"),
     .marked = {"ok", "ok", CONFLICT}},
    {"a reader makes two writers unserializable",
     LIST("0 BEGIN", "0 SELECT sum(v) FROM t", "1 UPDATE t SET v = 25 WHERE id = 2", "2 BEGIN",
          "0 UPDATE t SET v = 0 WHERE id = 1", "2 SELECT * FROM t ORDER BY id", "2 COMMIT", "0*COMMIT"),
     .marked = {"ok", "ok", CONFLICT}},
    {"ids commit out of order",
     LIST("0 BEGIN", "0 INSERT INTO log (v) VALUES (0) RETURNING id", "1 INSERT INTO log (v) VALUES (1)",
          "2*SELECT id FROM log", "0 COMMIT"),
     AT_ALL("(2)")},
    {"a rollback leaves a gap",
     LIST("0 BEGIN", "0 INSERT INTO log (v) VALUES (0)", "0 ROLLBACK",
          "0*INSERT INTO log (v) VALUES (0) RETURNING id", "0 SELECT currval('log_id_seq')"),
     AT_ALL("(2)")},
    {"check, then insert",
     LIST("0 BEGIN", "1 BEGIN", "0 SELECT v FROM t WHERE id = 4", "1 SELECT v FROM t WHERE id = 4",
          "0 INSERT INTO t VALUES (4, 0)", "1*INSERT INTO t VALUES (4, 1)", "0 COMMIT", "1 COMMIT"),
     .marked = {"error 23505", "error 23505", CONFLICT}},
    {"a cascade misses a child that the snapshot lacks",
     LIST("0 BEGIN", "0 SELECT 1", "1 INSERT INTO owned VALUES (1)", "0*DELETE FROM t WHERE id = 1",
          "0 COMMIT"),
     ONLY_COMMITTED("changed 1", CONFLICT)},
    {"RESTRICT waits for a child that is being deleted",
     LIST("0 INSERT INTO kept VALUES (1)", "0 BEGIN", "0 DELETE FROM kept", "1*DELETE FROM t WHERE id = 1",
          "0 COMMIT"),
     ONLY_COMMITTED("changed 1", CONFLICT)},
    {"a deadlock of three",
     LIST("0 BEGIN", "1 BEGIN", "2 BEGIN", "0 DELETE FROM t WHERE id = 1", "1 DELETE FROM t WHERE id = 2",
          "2 DELETE FROM t WHERE id = 3", "0 SELECT v FROM t WHERE id = 2 FOR SHARE",
          "1 SELECT v FROM t WHERE id = 3 FOR SHARE", "2*SELECT v FROM t WHERE id = 1 FOR SHARE",
          "1 ROLLBACK", "0 ROLLBACK", "2 ROLLBACK"),
     AT_ALL("error 40P01")},
    {"a join locks the tables that it names",
     LIST("0 INSERT INTO log (v) VALUES (10)", "0 BEGIN",
          "0 SELECT a.id FROM t a JOIN log AS b ON a.v = b.v FOR UPDATE OF b",
          "1 SELECT id FROM t ORDER BY id FOR UPDATE NOWAIT", "1*SELECT id FROM log FOR UPDATE NOWAIT",
          "0 COMMIT"),
     AT_ALL("error 55P03")},
    {"a queue in a WITH",
     LIST("0 BEGIN", "0 SELECT id FROM t WHERE id = 1 FOR UPDATE",
          ("1*WITH job AS (SELECT id FROM t ORDER BY id FOR UPDATE SKIP LOCKED LIMIT 1) "
           "DELETE FROM t WHERE id IN (SELECT id FROM job) RETURNING id"),
          "0 COMMIT"),
     AT_ALL("(2)")},
    {"a BEGIN names its level",
     LIST("0 START TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", "0 SELECT 1", "1 DELETE FROM t",
          "0*SELECT count(*) FROM t", "0 DELETE FROM t", "0 COMMIT", "0 BEGIN", "0 SELECT 1",
          "0 SET TRANSACTION ISOLATION LEVEL SERIALIZABLE", "0 ROLLBACK"),
     AT_ALL("(3)")},
    {"a request of several statements",
     LIST("0 DELETE FROM t WHERE id = 1; COMMIT; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (3, 0)",
          "0 UPDATE t SET v = 0; BEGIN; SELECT 1", "0 ROLLBACK",
          "0 BEGIN; INSERT INTO t VALUES (3, 0); COMMIT", "0 SELECT 1", "0*ROLLBACK; SELECT sum(v) FROM t"),
     AT_ALL("(50)")},

    {"after a wait, PostgreSQL reads again only the row that it waited for",
     LIST("0 BEGIN", "0 UPDATE t SET v = 0 WHERE id = 1",
          "1*UPDATE t SET v = 1 WHERE id = (SELECT min(id) FROM t WHERE v > 5) RETURNING id", "0 COMMIT"),
     ONLY_COMMITTED("(2)", CONFLICT), "R--", "(1)"},
    {"PostgreSQL can put a transaction before one that committed earlier",
     LIST("0 BEGIN", "0 SELECT v FROM t WHERE id = 1", "1 UPDATE t SET v = 0 WHERE id = 1",
          "0 INSERT INTO log (v) VALUES (10)", "0*COMMIT"),
     .marked = {"ok", "ok", CONFLICT}, "--S", "ok"},
    {"PostgreSQL can insert a key that the snapshot still has",
     LIST("0 BEGIN", "0 SELECT 1", "1 DELETE FROM t WHERE id = 1", "0*INSERT INTO t VALUES (1, 0)",
          "0 ROLLBACK"),
     ONLY_COMMITTED("changed 1", CONFLICT), "-SS", "changed 1"}};

static bool passes(const classic *classic, ao_isolation isolation) {
    static history history;
    const char *expected = classic->marked[isolation - 1];
    const step *marked = NULL;
    history_begin(&history, &accounts, isolation);
    for (const char *const *line = classic->lines; *line; line++) {
        if ((*line)[1] == '*') marked = &history.steps[history.count];
        history_add(&history, **line - '0', *line + 2);
    }
    history_add_endings(&history);
    difference difference = history_compare(&history);
    bool must_differ = classic->differs_at && classic->differs_at[isolation - 1] != '-';
    bool agrees =
        must_differ ? difference.step && !strcmp(difference.theirs, classic->theirs) : !difference.step;
    if (agrees && marked && !strcmp(history_reply(&history, marked), expected)) return true;
    fprintf(stderr, "FAILED: %s, which should give %s%s\n", classic->name, expected,
            must_differ ? ", and differ from PostgreSQL" : "");
    history_print(&history, &difference);
    return false;
}

int main(int count, char **arguments) {
    bool passed = true;
    postgres_connect(count == 2 ? arguments[1] : "");
    for (size_t at = 0; at < sizeof classics / sizeof *classics; at++)
        for (ao_isolation isolation = AO_READ_COMMITTED; isolation <= AO_SERIALIZABLE; isolation++)
            passed &= passes(&classics[at], isolation);
    clients_close();
    postgres_disconnect();
    return !passed;
}
