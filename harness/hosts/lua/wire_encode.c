/* Writes a Lua value as text. It reads tables raw, as an engine's serializer does. */
#include "fields.h"
#include "keys.h"
#include "wire.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct encoder {
    buffer *out;
    lua_State *lua;
    wire_mode mode;
} encoder;

/* A key for each named entry of the tables that are open. */
static buffer entries;

static void add_integer(buffer *out, lua_Integer value) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    for (; first < digits + sizeof digits; first++) buffer_add(out, first, 1);
}

static void add_float(buffer *out, double value) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value) snprintf(digits, sizeof digits, "%.17g", value);
    buffer_add_text(out, isnan(value) ? "0/0" : !isinf(value) ? digits : value < 0 ? "-1e999" : "1e999");
    if (isfinite(value) && !strpbrk(digits, ".e")) buffer_add_text(out, ".0");
}

void wire_add_plain(buffer *out, lua_State *lua, int index) {
    if (lua_isinteger(lua, index))
        add_integer(out, lua_tointeger(lua, index));
    else if (lua_type(lua, index) == LUA_TNUMBER)
        add_float(out, lua_tonumber(lua, index));
    else if (lua_type(lua, index) == LUA_TSTRING)
        buffer_add(out, lua_tostring(lua, index), lua_rawlen(lua, index));
    else
        buffer_add_text(out, lua_isnoneornil(lua, index) ? "nil"
                             : lua_toboolean(lua, index) ? "true"
                                                         : "false");
}

static void add_quoted(buffer *out, const char *text, size_t size) {
    buffer_add_text(out, "\"");
    const char *plain = text, *end = text + size;
    for (; text < end; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 127) continue;
        buffer_add(out, plain, (size_t)(text - plain));
        buffer_format(out, byte == '"' || byte == '\\' ? "\\%c" : "\\%03d", byte);
        plain = text + 1;
    }
    buffer_add(out, plain, (size_t)(end - plain));
    buffer_add_text(out, "\"");
}

static bool is_name(const key *key) {
    if (key->rank != RANK_STRING || !wire_is_letter(*key->text)) return false;
    for (size_t at = 1; at < key->size; at++)
        if (!wire_is_letter(key->text[at]) && !wire_is_digit(key->text[at])) return false;
    return true;
}

void wire_check_nesting(lua_State *lua, int depth) {
    if (depth >= MAX_NESTING)
        mistake(lua, "a table contains itself, or tables are nested deeper than the limit of %d",
                MAX_NESTING);
}

static void add_value(const encoder *encoder, int index, int type, int depth);

static void add_key(const encoder *encoder, const key *key, int index, int depth) {
    if (is_name(key)) {
        buffer_add(encoder->out, key->text, key->size);
        buffer_add_text(encoder->out, "=");
        return;
    }
    if (key->rank == RANK_OBJECT)
        mistake(encoder->lua, "a table with a %s as a key cannot be sent or stored",
                luaL_typename(encoder->lua, index));
    buffer_add_text(encoder->out, "[");
    add_value(encoder, index, lua_type(encoder->lua, index), depth);
    buffer_add_text(encoder->out, "]=");
}

static bool is_kept(const encoder *encoder, int type) {
    return type != LUA_TNIL && (type <= LUA_TTABLE || encoder->mode == WIRE_STRICT);
}

/* The entries since `first` were written in the table's own order, each where its key says. */
static void put_in_order(buffer *out, size_t first) {
    static buffer unordered;
    key *keys = (key *)(entries.bytes + first);
    int count = (int)((entries.size - first) / sizeof *keys), start = count ? keys->slot : 0;
    entries.size = first;
    if (!keys_sort(keys, count)) return;
    unordered.size = 0;
    buffer_add(&unordered, out->bytes + start, out->size - (size_t)start);
    out->size = (size_t)start;
    for (int at = 0; at < count; at++)
        buffer_add(out, unordered.bytes + keys[at].slot - start, (size_t)keys[at].length);
}

/* Adds the values at 1, 2, 3 and so on, and returns how many there are. */
static lua_Integer add_list(const encoder *encoder, int table, int top, int depth) {
    lua_Integer count = 0;
    for (int type; is_kept(encoder, type = lua_rawgeti(encoder->lua, table, count + 1)); count++) {
        add_value(encoder, top + 1, type, depth + 1);
        buffer_add_text(encoder->out, ",");
        lua_settop(encoder->lua, top);
    }
    lua_settop(encoder->lua, top);
    return count;
}

static void add_table(const encoder *encoder, int table, int depth) {
    lua_State *lua = encoder->lua;
    buffer *out = encoder->out;
    int top = lua_gettop(lua);
    size_t first = entries.size;
    buffer_add_text(out, "{");
    lua_Integer listed = add_list(encoder, table, top, depth);
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, top + 1)) {
        key key = key_at(lua, top + 1);
        int type = lua_type(lua, top + 2);
        if (!is_kept(encoder, type) || (key.rank == RANK_INTEGER && key.integer > 0 && key.integer <= listed))
            continue;
        key.slot = (int)out->size;
        add_key(encoder, &key, top + 1, depth);
        add_value(encoder, top + 2, type, depth + 1);
        buffer_add_text(out, ",");
        key.length = (int)out->size - key.slot;
        buffer_add(&entries, &key, sizeof key);
    }
    put_in_order(out, first);
    out->size -= out->bytes[out->size - 1] == ',';
    buffer_add_text(out, "}");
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
    if (type == LUA_TSTRING) {
        add_quoted(encoder->out, lua_tostring(lua, index), lua_rawlen(lua, index));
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

void wire_add(buffer *out, lua_State *lua, int index, wire_mode mode) {
    int top = lua_gettop(lua), type = lua_type(lua, index);
    buffer_clear(&entries);
    if (type > LUA_TNIL) add_value(&(encoder){out, lua, mode}, index < 0 ? top + 1 + index : index, type, 0);
    lua_settop(lua, top);
}

const buffer *wire_encode(lua_State *lua, int index, wire_mode mode) {
    static buffer out;
    buffer_clear(&out);
    wire_add(&out, lua, index, mode);
    return &out;
}
