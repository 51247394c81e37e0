/* The Lua functions for the SQLite database node. */
#include "lua/api/database.h"

#include "lua/api/modules.h"
#include "lua/runtime/place.h"
#include "lua/runtime/world.h"

#include <anyorder/database.h>

#include <strings.h>

enum { MAX_VALUES = 32766 }; /* SQLite's own */

static void push_value(lua_State *lua, const ao_sql_value *value) {
    if (value->type == AO_SQL_NULL)
        lua_pushnil(lua);
    else if (value->type == AO_SQL_INT)
        lua_pushinteger(lua, value->integer);
    else if (value->type == AO_SQL_REAL)
        lua_pushnumber(lua, value->real);
    else
        lua_pushlstring(lua, value->bytes, value->size);
}

static void push_rows(lua_State *lua, ao_sql_rows rows) {
    lua_createtable(lua, (int)rows.count, 2);
    for (size_t row = 0; row < rows.count; row++) {
        lua_createtable(lua, 0, (int)rows.width);
        for (size_t column = 0; column < rows.width; column++) {
            push_value(lua, &rows.values[row * rows.width + column]);
            lua_setfield(lua, -2, rows.names[column].bytes);
        }
        lua_rawseti(lua, -2, (lua_Integer)row + 1);
    }
    lua_pushinteger(lua, (lua_Integer)rows.tag);
    lua_setfield(lua, -2, "tag");
    lua_pushinteger(lua, rows.changes);
    lua_setfield(lua, -2, "changes");
    lua_pushstring(lua, rows.error);
    lua_setfield(lua, -2, "error");
    if (!rows.sqlstate) return;
    lua_pushstring(lua, rows.sqlstate);
    lua_setfield(lua, -2, "sqlstate");
}

void database_push_reply(lua_State *lua, const ao_message *reply) {
    push_rows(lua, ao_sql_reply_at((ao_site){0}, reply));
}

static ao_sql_value read_value(lua_State *lua, int index) {
    if (lua_isinteger(lua, index)) return AO_INT(lua_tointeger(lua, index));
    switch (lua_type(lua, index)) {
    case LUA_TNIL: return (ao_sql_value){0};
    case LUA_TBOOLEAN: return AO_INT(lua_toboolean(lua, index));
    case LUA_TNUMBER: return (ao_sql_value){.type = AO_SQL_REAL, .real = lua_tonumber(lua, index)};
    case LUA_TSTRING:
        return (ao_sql_value){
            .type = AO_SQL_TEXT, .bytes = lua_tostring(lua, index), .size = lua_rawlen(lua, index)};
    default: mistake(lua, "a %s cannot be a value in SQL", luaL_typename(lua, index));
    }
}

/* The SQL is at `first`, and the list of its values after it. That may have gaps, and a length `n`. */
static ao_sql read_request(lua_State *lua, int first) {
    static ao_text values;
    ao_sql request = {.sql = argument_text(lua, first)};
    if (lua_isnoneornil(lua, first + 1)) return request;
    argument_require(lua, first + 1, LUA_TTABLE);
    lua_getfield(lua, first + 1, "n");
    lua_Integer count = lua_tointeger(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, first + 1); lua_pop(lua, 1))
        if (lua_isinteger(lua, -2) && lua_tointeger(lua, -2) > count) count = lua_tointeger(lua, -2);
    if (count < 0 || count > MAX_VALUES) mistake(lua, "SQL takes at most %d values", MAX_VALUES);
    ao_text_clear(&values);
    for (lua_Integer at = 1; at <= count; at++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, first + 1, at);
        ao_sql_value value = read_value(lua, -1);
        ao_text_add_bytes(&values, &value, sizeof value);
    }
    request.values = (const ao_sql_value *)values.bytes;
    request.count = (size_t)count;
    return request;
}

static ao_isolation read_isolation(lua_State *lua, const char *word) {
    static const char *const words[] = {"read committed", "snapshot", "repeatable read", "serializable",
                                        NULL};
    static const ao_isolation levels[] = {AO_READ_COMMITTED, AO_SNAPSHOT_ISOLATION, AO_SNAPSHOT_ISOLATION,
                                          AO_SERIALIZABLE};
    for (size_t at = 0; words[at]; at++)
        if (!strcasecmp(word, words[at])) return levels[at];
    return levels[choose(lua, "isolation level", word, words)];
}

static int add_database(lua_State *lua) {
    ao_database_config config = {.name = ao_intern(argument_text(lua, 1)), .schema = argument_text(lua, 2)};
    const char *isolation = NULL;
    READ_SETTINGS(lua, 3, {"tables", SETTING_NAMES, &config.tables}, {"allow", SETTING_ALLOW, &config.allow},
                  {"decimals", SETTING_BUDGET, &config.decimals}, {"isolation", SETTING_TEXT, &isolation},
                  {"idle_timeout_us", SETTING_INTEGER, &config.idle_timeout_us});
    if (isolation) config.isolation = read_isolation(lua, isolation);
    if (state_of(lua)->node) return 0;
    ao_add_database_at(here(lua), ao_current_world(), config);
    pointers_add(&state_of(lua)->world->databases, config.name);
    return 0;
}

static int sql_send(lua_State *lua) {
    const char *database = argument_text(lua, 1), *type = argument_text(lua, 2);
    uint64_t tag = lua_isnoneornil(lua, 5) ? 0 : (uint64_t)argument_integer(lua, 5);
    uint64_t connection = lua_isnoneornil(lua, 6) ? 0 : argument_key(lua, 6);
    ao_sql request = read_request(lua, 3);
    request.tag = tag;
    request.connection = connection;
    ao_sql_send_at(place_of_caller(lua), ao_self(), database, type, request);
    return 0;
}

static int sql_read(lua_State *lua) {
    const char *name = argument_text(lua, 1);
    if (!ao_current_world()) mistake(lua, "there is no database \"%s\", because no script is open", name);
    ao_site site = place_of_caller(lua);
    push_rows(lua, ao_sql_read_at(site, ao_find_at(site, name), read_request(lua, 2)));
    return 1;
}

const api_function database_functions[] = {{"add_database", add_database, IN_SETUP},
                                           {"sql_send", sql_send, IN_HANDLER},
                                           {"sql_read", sql_read, IN_CHECK | IN_TEST},
                                           {0}};
