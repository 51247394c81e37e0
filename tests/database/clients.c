/* The model and the script behind clients.h. */
#include "clients.h"

#include <anyorder/text.h>

#include <inttypes.h>
#include <stdio.h>

static ao_database_config database_config;
static ao_script *script;
static ao_text replies[CONNECTIONS], report;

static void add_value(ao_text *out, ao_sql_value value) {
    if (value.type == AO_SQL_INT) ao_text_format(out, "%" PRId64, value.integer);
    if (value.type == AO_SQL_REAL) ao_text_format(out, "%g", value.real);
    if (value.bytes) ao_text_add(out, value.bytes);
}

static void take_reply(ao_node *node, const ao_message *message) {
    (void)node;
    ao_sql_rows rows = ao_sql_reply(message);
    ao_text *out = &replies[rows.tag];
    if (out->size) ao_text_add(out, "; ");
    if (rows.error)
        ao_text_format(out, "error %s", rows.sqlstate ? rows.sqlstate : rows.error);
    else if (!rows.count && rows.changes)
        ao_text_format(out, "changed %" PRId64, rows.changes);
    else if (!rows.count)
        ao_text_add(out, "ok");
    for (size_t at = 0; at < rows.count * rows.width; at++) {
        ao_text_add(out, at % rows.width ? "," : "(");
        add_value(out, rows.values[at]);
        if ((at + 1) % rows.width == 0) ao_text_add(out, ")");
    }
}

static void setup(ao_world *world) {
    ao_add_database_at(AO_HERE, world, database_config);
    ao_on(ao_add_node(world, "a"), "Sql", take_reply);
    ao_on(ao_add_node(world, "b"), "Sql", take_reply);
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_SECONDS(100));
    ao_token_kind(world, "payment", .where = AO_STORE, .at_most_once = true);
}

static void keep_report(ao_site site, const char *text, void *user) {
    (void)site, (void)user;
    ao_text_add(&report, text);
}

void clients_close(void) {
    if (script) ao_script_close(script);
    script = NULL;
}

ao_script *clients_open(ao_database_config config) {
    static const ao_model model = {"clients", .setup = setup};
    clients_close();
    database_config = config;
    database_config.name = "db";
    for (int connection = 0; connection < CONNECTIONS; connection++) ao_text_clear(&replies[connection]);
    ao_text_clear(&report);
    return script = ao_script_open(&model, .on_failure = keep_report);
}

static void send_now(ao_node *node, void *request) {
    ao_sql_send_at(AO_HERE, node, "db", "Sql", *(ao_sql *)request);
}

void clients_send_request(ao_sql request) {
    request.tag = request.connection;
    ao_script_call(script, request.connection < CONNECTIONS_OF_A ? "a" : "b", send_now, &request);
    ao_script_run_for(script, AO_MS(10));
}

void clients_send(int connection, const char *sql) {
    clients_send_request((ao_sql){sql, .connection = (uint64_t)connection});
}

const char *clients_take(int connection) {
    static char taken[REPLY_SIZE];
    snprintf(taken, sizeof taken, "%s", replies[connection].bytes);
    ao_text_clear(&replies[connection]);
    return taken;
}

const char *clients_report(void) {
    return report.bytes;
}
