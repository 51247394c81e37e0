/* A ready-made database node on real SQLite, in memory. Link anyorder::database.
 *
 * A request is a message, so faults strike it and its reply like any other: it can commit and have its reply
 * lost. What it committed survives the node's crash. `random()` and the current time come from the
 * simulation.
 *
 * By default each request is one transaction. With an isolation level, BEGIN keeps one open across requests,
 * and a request that meets another transaction's lock is answered when that has ended.
 *
 * SQL, in a trigger say, can act on tokens of a kind declared with AO_STORE. The act counts when it
 * commits: ao_issue(KIND, ID [, AMOUNT [, PAYEE]]), and ao_apply and ao_cancel likewise. */
#ifndef ANYORDER_DATABASE_H
#define ANYORDER_DATABASE_H

#include <anyorder.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ao_isolation {
    AO_ONE_REQUEST, /* no transaction outlasts its request */
    AO_READ_COMMITTED,
    AO_SNAPSHOT_ISOLATION, /* PostgreSQL's REPEATABLE READ */
    AO_SERIALIZABLE
} ao_isolation;

typedef struct ao_database_config {
    const char *name;
    const char *schema; /* SQL that makes the tables and the rows that every run starts with */
    /* The tables and views in the digest, comma-separated. A table with a primary key of one column is a map
     * by that key ("db.accounts.7.balance"); anything else is a set of rows. */
    const char *tables;
    unsigned allow;
    unsigned decimals; /* to which REAL columns count in the digest: default 6, at most 17, AO_NONE for 0 */
    ao_isolation isolation;  /* of each transaction that names none */
    int64_t idle_timeout_us; /* an open transaction that gets no request for so long is rolled back */
} ao_database_config;
ao_node *ao_add_database_at(ao_site site, ao_world *world, ao_database_config config);
#define ao_add_database(world, ...) \
    ao_add_database_at(AO_HERE, world, AO_STRUCT(ao_database_config, .name = __VA_ARGS__))

typedef enum ao_sql_type { AO_SQL_NULL, AO_SQL_INT, AO_SQL_REAL, AO_SQL_TEXT, AO_SQL_BLOB } ao_sql_type;

typedef struct ao_sql_value {
    ao_sql_type type;
    int64_t integer;
    double real;
    const char *bytes; /* of text, which ends with NUL, or of a blob */
    size_t size;       /* of those; 0 for text means up to its NUL */
} ao_sql_value;
#define AO_INT(number) AO_STRUCT(ao_sql_value, .type = AO_SQL_INT, .integer = (int64_t)(number))
#define AO_TEXT(text) AO_STRUCT(ao_sql_value, .type = AO_SQL_TEXT, .bytes = (text))

typedef struct ao_sql {
    const char *sql; /* one or more statements, which by default are one transaction */
    /* Each `?` takes the next value, on through all the statements; `?N` takes the Nth. */
    const ao_sql_value *values;
    size_t count;
    uint64_t tag;        /* comes back in the reply */
    uint64_t connection; /* any number: a node has one transaction at a time on each */
} ao_sql;
/* In C, sets `values` and `count`: AO_VALUES(AO_INT(7), AO_TEXT("paid")). */
#define AO_VALUES(...) \
    .values = (const ao_sql_value[]){__VA_ARGS__}, \
    .count = sizeof((const ao_sql_value[]){__VA_ARGS__}) / sizeof(ao_sql_value)

/* What a request gave. Valid until the next ao_sql_reply() or ao_sql_read(), and no longer than its message.
 */
typedef struct ao_sql_rows {
    uint64_t tag;
    const char *error;   /* NULL if it succeeded; else why it was rolled back, such as a broken constraint */
    int64_t changes;     /* rows that its statements inserted, updated or deleted, not counting triggers */
    size_t count, width; /* of the last statement that has columns */
    const ao_sql_value *names;  /* of the `width` columns */
    const ao_sql_value *values; /* row by row; if there are none, one row of nulls can still be read */
    /* With an error and an isolation level, PostgreSQL's code for it. After "40001" (could not serialize) and
     * "40P01" (deadlock), trying the whole transaction again can succeed. */
    const char *sqlstate;
} ao_sql_rows;

/* Sends a request as a message of `type`. The reply is a message of the same type, which `node` must handle.
 * SQL that does not compile is a mistake in the model. */
void ao_sql_send_at(ao_site site, ao_node *node, const char *database, const char *type, ao_sql request);
#define ao_sql_send(node, database, type, ...) \
    ao_sql_send_at(AO_HERE, node, database, type, AO_STRUCT(ao_sql, .sql = __VA_ARGS__))

ao_sql_rows ao_sql_reply_at(ao_site site, const ao_message *reply);
#define ao_sql_reply(reply) ao_sql_reply_at(AO_HERE, reply)

/* For checks: reads what is committed, at once, also while the node is down. */
ao_sql_rows ao_sql_read_at(ao_site site, ao_node *database, ao_sql request);
#define ao_sql_read(database, ...) ao_sql_read_at(AO_HERE, database, AO_STRUCT(ao_sql, .sql = __VA_ARGS__))

#ifdef __cplusplus
}
#endif

#endif
