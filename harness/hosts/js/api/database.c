/* The functions for the SQLite database node. */
#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"

#include <anyorder/database.h>
#include <strings.h>

enum { MAX_VALUES = 32766 }; /* SQLite's own */

static JSValue make_value(js_state *js, const ao_sql_value *value) {
    const int64_t exact = (int64_t)1 << 53;
    switch (value->type) {
    case AO_SQL_INT:
        return value->integer > -exact && value->integer < exact
                   ? js_number(js, value->integer)
                   : hold(js, JS_NewBigInt64(js->context, value->integer));
    case AO_SQL_REAL: return JS_NewFloat64(js->context, value->real);
    case AO_SQL_TEXT: return hold(js, JS_NewStringLen(js->context, value->bytes, value->size));
    case AO_SQL_BLOB: return js_byte_array(js, value->bytes, value->size);
    default: return JS_NULL;
    }
}

static JSValue make_reply(js_state *js, ao_sql_rows given) {
    JSValue reply = js_object(js), rows = js_list(js);
    for (size_t at = 0; at < given.count; at++) {
        JSValue row = js_object(js);
        for (size_t column = 0; column < given.width; column++)
            js_put(js, row, given.names[column].bytes,
                   make_value(js, &given.values[at * given.width + column]));
        js_put_item(js, rows, at, row);
    }
    js_put(js, reply, "rows", rows);
    js_put(js, reply, "tag", js_number(js, (int64_t)given.tag));
    js_put(js, reply, "changes", js_number(js, given.changes));
    js_put(js, reply, "error", js_string(js, given.error));
    js_put(js, reply, "sqlstate", js_string(js, given.sqlstate));
    return reply;
}

JSValue js_database_reply(js_state *js, const ao_message *reply) {
    return make_reply(js, ao_sql_reply_at((ao_site){0}, reply));
}

static ao_sql_value read_value(js_state *js, JSValue value) {
    int64_t whole;
    if (is_absent(value)) return (ao_sql_value){0};
    if (JS_IsBool(value)) return AO_INT(JS_VALUE_GET_BOOL(value));
    if (js_is_integer(value, &whole) || JS_IsBigInt(js->context, value))
        return AO_INT(js_integer(js, value, NULL));
    if (JS_IsNumber(value)) return (ao_sql_value){.type = AO_SQL_REAL, .real = JS_VALUE_GET_FLOAT64(value)};
    ao_sql_value read = {.type = JS_IsString(value) ? AO_SQL_TEXT : AO_SQL_BLOB};
    read.bytes = js_bytes(js, value, &read.size);
    return read;
}

static ao_sql read_request(js_state *js, JSValue sql, JSValue list) {
    static ao_text values;
    ao_sql request = {.sql = js_text(js, sql, NULL),
                      .count = is_absent(list) ? 0 : js_length(js, list, NULL)};
    if (request.count > MAX_VALUES) js_mistake(js, "SQL takes at most %d values", MAX_VALUES);
    ao_text_clear(&values);
    for (uint32_t at = 0; at < request.count; at++) {
        ao_sql_value value = read_value(js, js_item(js, list, at));
        ao_text_add_bytes(&values, &value, sizeof value);
    }
    request.values = (const ao_sql_value *)values.bytes;
    return request;
}

static ao_isolation read_isolation(js_state *js, const char *word) {
    static const char *const words[] = {"read committed", "snapshot", "repeatable read", "serializable",
                                        NULL};
    static const ao_isolation levels[] = {AO_READ_COMMITTED, AO_SNAPSHOT_ISOLATION, AO_SNAPSHOT_ISOLATION,
                                          AO_SERIALIZABLE};
    for (size_t at = 0; words[at]; at++)
        if (!strcasecmp(word, words[at])) return levels[at];
    return levels[js_choose(js, "isolation level", word, words)];
}

static JSValue add_database(js_state *js, JSValue *argument) {
    ao_database_config config = {.name = ao_intern(js_text(js, argument[0], NULL)),
                                 .schema = js_text(js, argument[1], NULL)};
    const char *isolation = NULL;
    READ_JS_SETTINGS(js, argument[2], {"tables", AS_NAMES, &config.tables},
                     {"allow", AS_ALLOW, &config.allow}, {"decimals", AS_BUDGET, &config.decimals},
                     {"isolation", AS_TEXT, &isolation},
                     {"idleTimeoutUs", AS_INTEGER, &config.idle_timeout_us});
    if (isolation) config.isolation = read_isolation(js, isolation);
    if (!declaring(js)) return JS_UNDEFINED;
    ao_add_database_at(js_here(js), declaring(js), config);
    pointers_add(&js->world->databases, config.name);
    return JS_UNDEFINED;
}

static JSValue sql_send(js_state *js, JSValue *argument) {
    const char *database = js_text(js, argument[0], NULL), *type = js_text(js, argument[1], NULL);
    ao_sql request = read_request(js, argument[2], argument[3]);
    request.tag = is_absent(argument[4]) ? 0 : (uint64_t)js_integer(js, argument[4], NULL);
    request.connection = is_absent(argument[5]) ? 0 : js_key(js, argument[5], NULL);
    ao_sql_send_at(js_caller(js), own_node(js), database, type, request);
    return JS_UNDEFINED;
}

static JSValue sql_read(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    if (!ao_current_world()) js_mistake(js, "there is no database \"%s\", because no script is open", name);
    ao_site site = js_caller(js);
    return make_reply(
        js, ao_sql_read_at(site, ao_find_at(site, name), read_request(js, argument[1], argument[2])));
}

const js_function js_database_functions[] = {{"addDatabase", add_database, IN_SETUP},
                                             {"sqlSend", sql_send, IN_HANDLER | IS_EFFECT},
                                             {"sqlRead", sql_read, IN_CHECK | IN_TEST},
                                             {0}};
