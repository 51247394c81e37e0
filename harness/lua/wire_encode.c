/* Writes a Lua value as text. It reads tables raw, as an engine's serializer does. */
#include "fields.h"
#include "keys.h"
#include "wire.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct encoder {
    buffer *out;
    lua_State *lua;
    wire_mode mode;
} encoder;

static void add_integer(buffer *out, lua_Integer value) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    buffer_add(out, first, (size_t)(digits + sizeof digits - first));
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
        buffer_add(
            out,
            (char[]){'\\', (char)('0' + byte / 100), (char)('0' + byte / 10 % 10), (char)('0' + byte % 10)},
            4);
        plain = text + 1;
    }
    buffer_add(out, plain, (size_t)(end - plain));
    buffer_add_text(out, "\"");
}

static bool is_name(const char *text, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (!isalnum((unsigned char)text[at]) && text[at] != '_') return false;
    return size && !isdigit((unsigned char)*text);
}

void wire_check_nesting(lua_State *lua, int depth) {
    if (depth >= MAX_NESTING)
        mistake(lua, "a table contains itself, or tables are nested deeper than the limit of %d",
                MAX_NESTING);
}

static void add_value(const encoder *encoder, int index, int depth);

static void add_key(const encoder *encoder, int key, int depth) {
    size_t size = 0;
    const char *name =
        lua_type(encoder->lua, key) == LUA_TSTRING ? lua_tolstring(encoder->lua, key, &size) : NULL;
    if (is_name(name, size)) {
        buffer_add(encoder->out, name, size);
        buffer_add_text(encoder->out, "=");
        return;
    }
    if (lua_type(encoder->lua, key) >= LUA_TTABLE)
        mistake(encoder->lua, "a table with a %s as a key cannot be sent or stored",
                luaL_typename(encoder->lua, key));
    buffer_add_text(encoder->out, "[");
    add_value(encoder, key, depth);
    buffer_add_text(encoder->out, "]=");
}

static void add_table(const encoder *encoder, int table, int depth) {
    lua_State *lua = encoder->lua;
    wire_check_nesting(lua, depth);
    int top = lua_gettop(lua), last = top + keys_push(lua, table), written = 0, listed = 0;
    buffer_add_text(encoder->out, "{");
    for (int key = top + 1; key <= last; key++, lua_pop(lua, 1)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, table) > LUA_TTABLE && encoder->mode == WIRE_DATA_ONLY) continue;
        if (written++) buffer_add_text(encoder->out, ",");
        if (lua_isinteger(lua, key) && lua_tointeger(lua, key) == listed + 1)
            listed++;
        else
            add_key(encoder, key, depth);
        add_value(encoder, last + 1, depth + 1);
    }
    buffer_add_text(encoder->out, "}");
    lua_settop(lua, top);
}

static void add_value(const encoder *encoder, int index, int depth) {
    lua_State *lua = encoder->lua;
    int type = lua_type(lua, index);
    if (type == LUA_TSTRING) {
        add_quoted(encoder->out, lua_tostring(lua, index), lua_rawlen(lua, index));
    } else if (type < LUA_TTABLE) {
        wire_add_plain(encoder->out, lua, index);
    } else if (type > LUA_TTABLE) {
        mistake(lua, "a %s cannot be sent or stored", lua_typename(lua, type));
    } else if (fields_unwrap(lua, index)) {
        wire_check_nesting(lua, depth);
        add_value(encoder, lua_gettop(lua), depth + 1);
        lua_pop(lua, 1);
    } else {
        add_table(encoder, index, depth);
    }
    if (encoder->out->size > MAX_VALUE_SIZE)
        mistake(lua, "a value is larger than the limit of %d MiB", MAX_VALUE_SIZE >> 20);
}

void wire_add(buffer *out, lua_State *lua, int index, wire_mode mode) {
    if (!lua_isnoneornil(lua, index)) add_value(&(encoder){out, lua, mode}, lua_absindex(lua, index), 0);
}

const buffer *wire_encode(lua_State *lua, int index, wire_mode mode) {
    static buffer out;
    buffer_clear(&out);
    wire_add(&out, lua, index, mode);
    return &out;
}
