/* What SQL gets from the simulation: the time, random numbers, and functions that act on tokens. */
#include "database.h"
#include "transactions/transactions.h"

#include <anyorder/host.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define JULIAN_MS_AT_UNIX_EPOCH INT64_C(210866760000000)

enum { ACT_VERB, ACT_KIND, ACT_ID, ACT_AMOUNT, ACT_PAYEE, ACT_SIZE };

static int tell_time(sqlite3_vfs *file_system, sqlite3_int64 *julian_ms) {
    const database *database = (const void *)((char *)file_system - offsetof(struct database, file_system));
    int64_t time_us;
    if (!engine_time(database->engine, &time_us)) time_us = ao_wall_clock(database->node);
    *julian_ms = JULIAN_MS_AT_UNIX_EPOCH + time_us / 1000;
    return SQLITE_OK;
}

/* SQLite asks the C library what 'localtime' is. */
__attribute__((constructor)) static void fix_time_zone(void) {
    setenv("TZ", "UTC0", 1);
    tzset();
}

ao_sql_value sql_value_of(sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER) return AO_INT(sqlite3_value_int64(value));
    if (type == SQLITE_FLOAT) return (ao_sql_value){.type = AO_SQL_REAL, .real = sqlite3_value_double(value)};
    if (type == SQLITE_NULL) return (ao_sql_value){0};
    const char *bytes =
        type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : sqlite3_value_blob(value);
    return (ao_sql_value){.type = type == SQLITE_TEXT ? AO_SQL_TEXT : AO_SQL_BLOB,
                          .bytes = bytes ? bytes : "",
                          .size = (size_t)sqlite3_value_bytes(value)};
}

static database *handling_database(sqlite3_context *call) {
    database *database = sqlite3_user_data(call);
    if (database->is_handling) return database;
    sqlite3_result_error(
        call, "random numbers and tokens are for requests, not for the schema's rows or checks", -1);
    return NULL;
}

static int64_t draw_bits(database *database) {
    int64_t bits;
    if (draws_repeat(database->engine, database, &bits)) return bits;
    bits = (int64_t)ao_random_at((ao_site){0}, database->node, "sql", 0);
    draws_note(database->engine, database, bits);
    return bits;
}

static void draw_number(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    database *database = handling_database(call);
    if (database) sqlite3_result_int64(call, draw_bits(database));
}

static void draw_blob(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    database *database = handling_database(call);
    int size = sqlite3_value_int(*arguments) > 0 ? sqlite3_value_int(*arguments) : 1;
    unsigned char *bytes = database ? ao_allocate(NULL, (size_t)size) : NULL;
    if (!bytes) return;
    uint64_t bits = 0;
    for (int at = 0; at < size; at++, bits >>= 8) {
        if (at % 8 == 0) bits = (uint64_t)draw_bits(database);
        bytes[at] = (unsigned char)bits;
    }
    sqlite3_result_blob(call, bytes, size, free);
}

static bool is_whole(sqlite3_value *value) {
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER ||
           (type == SQLITE_FLOAT && sqlite3_value_double(value) == (double)sqlite3_value_int64(value));
}

/* A token's id is a whole number or a string, and any other would be taken for a different token's. */
static bool is_id(sqlite3_value *value) {
    ao_sql_value id = sql_value_of(value);
    return id.bytes ? !memchr(id.bytes, 0, id.size) : is_whole(value);
}

static void note_act(sqlite3_context *call, ao_token_verb verb, int count, sqlite3_value **arguments) {
    database *database = sqlite3_user_data(call);
    if (count < 2 || count > 4) {
        sqlite3_result_error(call, "a token function takes a kind and an id, and then an amount and a payee",
                             -1);
    } else if (database->is_handling && !is_id(arguments[1])) {
        sqlite3_result_error(call, "a token's id is a whole number or a text; for a blob, use hex()", -1);
    } else if (database->is_handling && count > 2 && sqlite3_value_type(arguments[2]) != SQLITE_NULL &&
               !is_whole(arguments[2])) {
        sqlite3_result_error(call, "a token's amount is a whole number, such as of cents", -1);
    } else if (database->is_handling) { /* a trigger also fires for the schema's own rows */
        wire *acts = &database->token_acts;
        wire_add(acts, AO_INT(verb));
        wire_add(acts, AO_TEXT((const char *)sqlite3_value_text(arguments[0])));
        bool is_real = sqlite3_value_type(arguments[1]) == SQLITE_FLOAT;
        wire_add(acts, is_real ? AO_INT(sqlite3_value_int64(arguments[1])) : sql_value_of(arguments[1]));
        wire_add(acts, AO_INT(count > 2 ? sqlite3_value_int64(arguments[2]) : 0));
        wire_add(acts, AO_TEXT(count > 3 ? (const char *)sqlite3_value_text(arguments[3]) : NULL));
    }
}

static void issue(sqlite3_context *call, int count, sqlite3_value **arguments) {
    note_act(call, AO_ISSUE, count, arguments);
}

static void apply(sqlite3_context *call, int count, sqlite3_value **arguments) {
    note_act(call, AO_APPLY, count, arguments);
}

static void cancel(sqlite3_context *call, int count, sqlite3_value **arguments) {
    note_act(call, AO_CANCEL, count, arguments);
}

void sql_functions_define(const database *database, const sql_function *functions, void *user) {
    for (; functions->name; functions++)
        sqlite3_create_function(database->connection, functions->name, functions->arguments,
                                SQLITE_UTF8 | SQLITE_INNOCUOUS, user, functions->call, NULL, NULL);
}

bool sql_functions_open(database *database) {
    static const sql_function functions[] = {{"random", 0, draw_number}, {"randomblob", 1, draw_blob},
                                             {"ao_issue", -1, issue},    {"ao_apply", -1, apply},
                                             {"ao_cancel", -1, cancel},  {0}};
    database->file_system = *sqlite3_vfs_find(NULL);
    database->file_system.zName = sqlite3_snprintf(
        sizeof database->file_system_name, database->file_system_name, "anyorder %p", (void *)database);
    database->file_system.xCurrentTimeInt64 = tell_time;
    sqlite3_vfs_register(&database->file_system, false);
    int status = sqlite3_open_v2(":memory:", &database->connection,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                                 database->file_system_name);
    if (!status) sql_functions_define(database, functions, database);
    return !status;
}

void sql_functions_count_tokens(const database *database, ao_site site, const wire *token_acts) {
    static value_list acts;
    if (!token_acts->size) return;
    wire_read(&acts, token_acts->bytes, token_acts->size);
    for (const ao_sql_value *act = acts.items; act < acts.items + acts.count; act += ACT_SIZE)
        ao_token_at(site, database->node, (ao_token_verb)act[ACT_VERB].integer, act[ACT_KIND].bytes,
                    (ao_token){(uint64_t)act[ACT_ID].integer, act[ACT_ID].bytes, act[ACT_AMOUNT].integer,
                               act[ACT_PAYEE].bytes});
}
