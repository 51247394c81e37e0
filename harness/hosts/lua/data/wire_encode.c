/* Makes a portable value from a Lua one. It reads tables raw, as an engine's serializer does. */
#include "lua/data/fields.h"
#include "lua/data/wire.h"
#include "lua/repeatable/keys.h"

typedef struct encoder {
    ao_text *out;
    lua_State *lua;
    wire_mode mode;
} encoder;

void wire_add_plain(ao_text *out, lua_State *lua, int index) {
    if (lua_isinteger(lua, index))
        value_add_integer(out, lua_tointeger(lua, index));
    else if (lua_type(lua, index) == LUA_TNUMBER)
        value_add_float(out, lua_tonumber(lua, index));
    else if (lua_type(lua, index) == LUA_TSTRING)
        ao_text_add_bytes(out, lua_tostring(lua, index), lua_rawlen(lua, index));
    else if (lua_isnoneornil(lua, index))
        ao_text_add(out, "nil");
    else
        value_add_boolean(out, lua_toboolean(lua, index));
}

void wire_check_nesting(lua_State *lua, int depth) {
    if (depth >= MAX_NESTING)
        mistake(lua, "a table contains itself, or tables are nested deeper than the limit of %d",
                MAX_NESTING);
}

static void add_value(const encoder *encoder, int index, int type, int depth);

static bool is_kept(const encoder *encoder, int type) {
    return type != LUA_TNIL && (type <= LUA_TTABLE || encoder->mode == WIRE_STRICT);
}

/* Adds the values at 1, 2, 3 and so on, and returns how many there are. */
static lua_Integer add_list(const encoder *encoder, int table, int top, int depth) {
    lua_Integer count = 0;
    for (int type; is_kept(encoder, type = lua_rawgeti(encoder->lua, table, count + 1)); count++) {
        add_value(encoder, top + 1, type, depth + 1);
        value_end_item(encoder->out);
        lua_settop(encoder->lua, top);
    }
    lua_settop(encoder->lua, top);
    return count;
}

static void add_table(const encoder *encoder, int table, int depth) {
    lua_State *lua = encoder->lua;
    ao_text *out = encoder->out;
    int top = lua_gettop(lua);
    size_t opened = value_open_table(out);
    lua_Integer listed = add_list(encoder, table, top, depth);
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, top + 1)) {
        value key = key_at(lua, top + 1);
        int type = lua_type(lua, top + 2);
        if (!is_kept(encoder, type) ||
            (key.kind == VALUE_INTEGER && key.integer > 0 && key.integer <= listed))
            continue;
        if (key.kind == VALUE_OBJECT)
            mistake(lua, "a table with a %s as a key cannot be sent or stored", luaL_typename(lua, top + 1));
        value_begin_entry(out, &key);
        add_value(encoder, top + 2, type, depth + 1);
        value_end_entry(out, &key);
    }
    value_close_table(out, opened);
}

static void add_nested(const encoder *encoder, int table, int depth) {
    lua_State *lua = encoder->lua;
    wire_check_nesting(lua, depth);
    if (depth) luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (fields_unwrap(lua, table))
        add_value(encoder, lua_gettop(lua), lua_type(lua, -1), depth + 1);
    else
        add_table(encoder, table, depth);
}

static void add_value(const encoder *encoder, int index, int type, int depth) {
    lua_State *lua = encoder->lua;
    if (type == LUA_TNUMBER && lua_isinteger(lua, index)) {
        value_add_integer(encoder->out, lua_tointeger(lua, index));
    } else if (type == LUA_TSTRING) {
        value_add_string(encoder->out, lua_tostring(lua, index), lua_rawlen(lua, index));
    } else if (type < LUA_TTABLE) {
        wire_add_plain(encoder->out, lua, index);
    } else if (type > LUA_TTABLE) {
        mistake(lua, "a %s cannot be sent or stored", lua_typename(lua, type));
    } else {
        add_nested(encoder, index, depth);
    }
    if (encoder->out->size > MAX_VALUE_SIZE)
        mistake(lua, "a value is larger than the limit of %d MiB", MAX_VALUE_SIZE >> 20);
}

void wire_add(ao_text *out, lua_State *lua, int index, wire_mode mode) {
    int top = lua_gettop(lua), type = lua_type(lua, index);
    value_begin();
    if (type > LUA_TNIL) add_value(&(encoder){out, lua, mode}, index < 0 ? top + 1 + index : index, type, 0);
    lua_settop(lua, top);
}

const ao_text *wire_encode(lua_State *lua, int index, wire_mode mode) {
    static ao_text out;
    ao_text_clear(&out);
    wire_add(&out, lua, index, mode);
    return &out;
}
