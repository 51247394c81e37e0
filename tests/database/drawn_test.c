/* Draws histories of three connections, and compares every reply and every wait with PostgreSQL's.
 * Usage: drawn_test SOCKET_FOLDER HISTORIES, for each subject and level. */
#include "excuses.h"
#include "postgres.h"
#include "serial_order.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWN_CONNECTIONS = 3, DRAWN_STEPS = 30 };

/* In a statement # is an id from 1 to 4, and @ a number that no other statement has. */
typedef struct workload {
    subject subject;
    const char *const *statements;
    bool has_serial_order; /* SKIP LOCKED and sequences rightly give what no serial run does */
} workload;

static const workload workloads[] = {
    {{"CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER CHECK (v >= 0));",
      "INSERT INTO t VALUES (1, 10), (2, 20), (3, 30);", "DELETE FROM t;",
      LIST("SELECT * FROM t ORDER BY id")},
     LIST("SELECT v FROM t WHERE id = #", "SELECT * FROM t ORDER BY id",
          "SELECT count(*), sum(v) FROM t WHERE v > 15", "UPDATE t SET v = v + 1 WHERE id = # RETURNING v",
          "UPDATE t SET v = @ WHERE id = #", "UPDATE t SET v = v - 15 WHERE id = #",
          "UPDATE t SET v = v + 1 WHERE id = # AND v % 10 = 0", "DELETE FROM t WHERE id = #",
          "INSERT INTO t VALUES (#, @)", "INSERT INTO t VALUES (#, @) ON CONFLICT DO NOTHING",
          "INSERT INTO t VALUES (#, @) ON CONFLICT (id) DO UPDATE SET v = t.v + 1 RETURNING v"),
     true},
    {{"CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER);",
      "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0);", "DELETE FROM t;",
      LIST("SELECT * FROM t ORDER BY id")},
     LIST("SELECT v FROM t WHERE id = # FOR UPDATE", "SELECT v FROM t WHERE id = # FOR SHARE",
          "SELECT v FROM t WHERE id = # FOR NO KEY UPDATE", "SELECT id FROM t WHERE id = # FOR KEY SHARE",
          "SELECT v FROM t WHERE id = # FOR UPDATE NOWAIT",
          "SELECT * FROM t WHERE id >= # ORDER BY id FOR UPDATE",
          "SELECT id FROM t WHERE v = 0 ORDER BY id LIMIT 2 FOR UPDATE SKIP LOCKED",
          ("UPDATE t SET v = @ WHERE id = (SELECT id FROM t WHERE v = 0 ORDER BY id LIMIT 1 FOR UPDATE SKIP "
           "LOCKED) "
           "RETURNING id"),
          "UPDATE t SET v = v + 1 WHERE id = #", "DELETE FROM t WHERE id = #", "SELECT * FROM t ORDER BY id"),
     false},
    {{"CREATE SEQUENCE s START WITH 5 INCREMENT BY 5; CREATE TABLE t (id SERIAL PRIMARY KEY, name INTEGER "
      "UNIQUE);",
      "INSERT INTO t (name) VALUES (1), (2);",
      "DELETE FROM t; SELECT setval('t_id_seq', 1, false), setval('s', 5, false);",
      LIST("SELECT * FROM t ORDER BY id")},
     LIST("INSERT INTO t (name) VALUES (#) RETURNING id", "INSERT INTO t (name) VALUES (@) RETURNING id",
          "INSERT INTO t (name) VALUES (#) ON CONFLICT DO NOTHING RETURNING id",
          "UPDATE t SET name = # WHERE id = #", "DELETE FROM t WHERE id = #", "SELECT nextval('s')",
          "SELECT * FROM t WHERE id > # ORDER BY id"),
     false},
    {{"CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER);"
      "CREATE TABLE kept (id INTEGER PRIMARY KEY, t INTEGER REFERENCES t);"
      "CREATE TABLE owned (id INTEGER PRIMARY KEY, t INTEGER REFERENCES t ON DELETE CASCADE);"
      "CREATE TABLE late (id INTEGER PRIMARY KEY, t INTEGER REFERENCES t DEFERRABLE INITIALLY DEFERRED);",
      "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0); INSERT INTO kept VALUES (1, 1); INSERT INTO owned VALUES "
      "(1, 2);",
      /* PostgreSQL waits for the first child that it finds, so they must lie in the order of their inserts.
       */
      "TRUNCATE kept; DELETE FROM late; DELETE FROM t;",
      LIST("SELECT * FROM t ORDER BY id", "SELECT * FROM kept ORDER BY id", "SELECT * FROM owned ORDER BY id",
           "SELECT * FROM late ORDER BY id")},
     LIST("INSERT INTO kept VALUES (@, #)", "INSERT INTO owned VALUES (@, #)",
          "INSERT INTO late VALUES (@, #)", "DELETE FROM kept WHERE id = 1", "DELETE FROM t WHERE id = #",
          "UPDATE t SET v = v + 1 WHERE id = #", "INSERT INTO t VALUES (4, @)",
          "SELECT v FROM t WHERE id = # FOR UPDATE", "SELECT * FROM owned ORDER BY id"),
     true}};

/* ---- Drawing ---- */

static uint64_t seed;

static unsigned draw_below(size_t bound) {
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((seed >> 33) % bound);
}

static const char *draw_query(const workload *workload, size_t number) {
    static char sql[SQL_SIZE];
    size_t count = 1, size = 0;
    while (workload->statements[count]) count++;
    for (const char *next = workload->statements[draw_below(count)]; *next; next++) {
        if (*next == '#' || *next == '@')
            size += (size_t)sprintf(sql + size, "%zu", *next == '#' ? 1 + draw_below(4) : 100 + 10 * number);
        else
            sql[size++] = *next;
    }
    sql[size] = 0;
    return sql;
}

static int count_waiting(const history *history) {
    int count = 0;
    for (int each = 0; each < CONNECTIONS; each++) count += history->waits[each];
    return count;
}

/* It stops at a second waiter, since two that are woken together race in PostgreSQL. */
static void draw_history(history *history, const workload *workload) {
    const step *last_in_transaction[DRAWN_CONNECTIONS] = {0};
    for (bool is_open = true; count_waiting(history) < 2 && (is_open || history->count < DRAWN_STEPS);) {
        int connection = (int)draw_below(DRAWN_CONNECTIONS);
        const step *last = last_in_transaction[connection];
        bool is_closing = history->count >= DRAWN_STEPS;
        if (history->waits[connection] || (is_closing && !last)) continue;
        const char *sql = draw_query(workload, history->count);
        if (!last && draw_below(5)) sql = "BEGIN";
        if (last &&
            (is_closing || draw_below(4) < (starts_with(history_reply(history, last), "error") ? 3U : 1U)))
            sql = draw_below(5) ? "COMMIT" : "ROLLBACK";
        const step *added = &history->steps[history->count];
        history_add(history, connection, sql);
        if (last || !strcmp(sql, "BEGIN"))
            last_in_transaction[connection] = step_ends_transaction(added) ? NULL : added;
        is_open = last_in_transaction[0] || last_in_transaction[1] || last_in_transaction[2];
    }
    if (!count_waiting(history)) history_add_endings(history);
}

static const history *draw(const workload *workload, ao_isolation isolation, long number) {
    static history drawn;
    seed = ((uint64_t)number * 4 + isolation) * UINT64_C(0x9e3779b97f4a7c15);
    history_begin(&drawn, &workload->subject, isolation);
    draw_history(&drawn, workload);
    return &drawn;
}

/* ---- Comparing ---- */

typedef struct tally {
    long histories, agreed, steps, waits, deadlocks, conflicts, serial_orders;
    long excused[EXCUSES];
} tally;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "FAILED: %s\n", what);
    clients_close();
    exit(1);
}

static void count_steps(tally *tally, const history *history, const step *end) {
    for (const step *step = history->steps; step < end; step++) {
        const char *reply = history_reply(history, step);
        tally->steps++;
        tally->waits += !*step->replies[step->connection];
        tally->deadlocks += !strcmp(reply, "error 40P01");
        tally->conflicts += !strcmp(reply, "error 40001");
    }
}

static void compare(tally *tally, const workload *workload, const history *history) {
    difference difference = history_compare(history);
    excuse excuse = difference.step ? excuse_for(history, &difference) : NO_EXCUSE;
    if (difference.step && !excuse) history_print(history, &difference);
    require(!difference.step || excuse, "PostgreSQL answers otherwise");
    tally->histories++;
    tally->agreed += !difference.step;
    tally->excused[excuse]++;
    count_steps(tally, history, difference.step ? difference.step : history->steps + history->count);
    if (history->isolation != AO_SERIALIZABLE || !workload->has_serial_order) return;
    difference = serial_order_compare(history);
    if (difference.step) history_print(history, &difference);
    require(!difference.step, "the committed transactions give other results when they run one by one");
    tally->serial_orders++;
}

static void compare_level(ao_isolation isolation, long count) {
    tally tally = {0};
    for (const workload *workload = workloads; workload < workloads + sizeof workloads / sizeof *workloads;
         workload++)
        for (long number = 0; number < count; number++)
            compare(&tally, workload, draw(workload, isolation, number));
    printf("%s: %ld of %ld histories agree; %ld statements, %ld waits, %ld deadlocks, %ld failures to "
           "serialize, %ld serial orders\n",
           isolation_names[isolation], tally.agreed, tally.histories, tally.steps, tally.waits,
           tally.deadlocks, tally.conflicts, tally.serial_orders);
    for (int excuse = NO_EXCUSE + 1; excuse < EXCUSES; excuse++)
        if (tally.excused[excuse]) printf("    %ld: %s\n", tally.excused[excuse], excuse_texts[excuse]);
    long least_percent = isolation == AO_SERIALIZABLE ? 65 : 90;
    require(100 * tally.agreed >= least_percent * tally.histories, "too many histories needed an excuse");
    require(tally.waits && tally.deadlocks, "no history had a wait, or none a deadlock");
    require(!tally.conflicts == (isolation == AO_READ_COMMITTED), "only the higher levels fail to serialize");
}

/* Both comparisons must object to a level that is too weak. */
static void check_the_checks(void) {
    static history mislabelled;
    bool is_unexcused = false, has_no_order = false;
    for (long number = 0; number < 500 && !is_unexcused; number++) {
        mislabelled = *draw(workloads, AO_READ_COMMITTED, number);
        mislabelled.isolation = AO_SNAPSHOT_ISOLATION;
        difference difference = history_compare(&mislabelled);
        is_unexcused = difference.step && !excuse_for(&mislabelled, &difference);
    }
    for (long number = 0; number < 500 && !has_no_order; number++)
        has_no_order = serial_order_compare(draw(workloads, AO_SNAPSHOT_ISOLATION, number)).step;
    require(is_unexcused, "read committed passes for repeatable read");
    require(has_no_order, "snapshot isolation passes for serializable");
}

int main(int count, char **arguments) {
    require(count == 3, "usage: drawn_test SOCKET_FOLDER HISTORIES");
    postgres_connect(arguments[1]);
    check_the_checks();
    for (ao_isolation isolation = AO_READ_COMMITTED; isolation <= AO_SERIALIZABLE; isolation++)
        compare_level(isolation, strtol(arguments[2], NULL, 10));
    clients_close();
    postgres_disconnect();
    return 0;
}
