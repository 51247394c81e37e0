/* Makes a Lua value from a portable one. */
#include "lua/data/wire.h"

/* So many entries wait on the stack before their table is made, so that a small one is made at its size. */
enum { BATCH = 32 };

static _Noreturn void refuse(lua_State *lua, const value_reader *reader) {
    int size = (int)(reader->end - reader->start);
    mistake(lua,
            "a stored or sent value is not a Lua literal, at byte %d of: %.*s\n  a string that starts with { "
            "or \" needs quotes of its own",
            (int)(reader->at - reader->start) + 1, size < 200 ? size : 200, reader->start);
}

static inline void push_plain(lua_State *lua, const value *plain) {
    if (plain->kind == VALUE_STRING)
        lua_pushlstring(lua, plain->text, plain->size);
    else if (plain->kind == VALUE_INTEGER)
        lua_pushinteger(lua, plain->integer);
    else if (plain->kind == VALUE_FLOAT)
        lua_pushnumber(lua, plain->number);
    else
        lua_pushboolean(lua, (int)plain->integer);
}

static void push_table(lua_State *lua, value_reader *reader, int depth);

static inline void push_value(lua_State *lua, value_reader *reader, int depth) {
    value read;
    if (!value_read(reader, &read)) refuse(lua, reader);
    if (read.kind == VALUE_OBJECT)
        push_table(lua, reader, depth);
    else
        push_plain(lua, &read);
}

/* Pushes the keys and values of the next entries, and returns how many there are. */
static int push_batch(lua_State *lua, value_reader *reader, value_table *table, int depth) {
    int count = 0;
    for (value key; count < BATCH; count++) {
        if (!value_read_key(reader, table, &key)) refuse(lua, reader);
        if (table->is_closed) break;
        push_plain(lua, &key);
        push_value(lua, reader, depth + 1);
    }
    return count;
}

static void push_table(lua_State *lua, value_reader *reader, int depth) {
    wire_check_nesting(lua, depth);
    luaL_checkstack(lua, 2 * BATCH + LUA_MINSTACK, NULL);
    lua_pushnil(lua);
    int made = lua_gettop(lua);
    value_table table = {0};
    for (bool is_made = false; !table.is_closed; is_made = true) {
        int waiting = push_batch(lua, reader, &table, depth);
        if (!is_made) {
            lua_createtable(lua, table.listed, waiting - table.listed);
            lua_replace(lua, made);
        }
        for (; waiting; waiting--) lua_rawset(lua, made);
    }
}

void wire_push(lua_State *lua, const char *text, size_t size) {
    if (!size) {
        lua_pushnil(lua);
        return;
    }
    value_reader reader = {text, text, text + size};
    push_value(lua, &reader, 0);
    if (!value_read_end(&reader)) refuse(lua, &reader);
}

void wire_push_stored(lua_State *lua, const char *text, size_t size) {
    size_t blanks = 0;
    while (blanks < size && text[blanks] == ' ') blanks++;
    bool is_literal = !size || (blanks < size && (text[blanks] == '{' || text[blanks] == '"'));
    if (!is_literal) {
        value_reader reader = {text, text, text + size};
        is_literal = value_read(&reader, &(value){0}) && value_read_end(&reader);
    }
    if (is_literal)
        wire_push(lua, text, size);
    else
        lua_pushlstring(lua, text, size);
}
