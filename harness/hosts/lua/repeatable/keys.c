/* Orders a table's keys. Lua's own order follows hashes of addresses, which differ between processes. */
#include "lua/repeatable/keys.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 12 };

static int64_t serial_of(lua_State *lua, int index) {
    /* Such a light userdata is no address. */
    if (lua_islightuserdata(lua, index) && (uintptr_t)lua_touserdata(lua, index) <= UINT32_MAX)
        return (int64_t)(uintptr_t)lua_touserdata(lua, index) - UINT32_MAX - 1;
    const void *block =
        lua_isthread(lua, index) ? lua_getextraspace(lua_tothread(lua, index)) : lua_topointer(lua, index);
    uint64_t serial = lua_isuserdata(lua, index) ? 0 : arena_serial(&state_of(lua)->arena, block);
    if (!serial)
        mistake(lua, "a table with a built-in function or a userdata as a key has no repeatable order");
    return (int64_t)serial;
}

value key_at(lua_State *lua, int slot) {
    value key = {.slot = slot};
    int type = lua_type(lua, slot);
    if (type == LUA_TSTRING) {
        key.kind = VALUE_STRING;
        key.text = lua_tolstring(lua, slot, &key.size);
    } else if (lua_isinteger(lua, slot)) {
        key.integer = lua_tointeger(lua, slot);
    } else if (type == LUA_TNUMBER) {
        key.kind = VALUE_FLOAT;
        key.number = lua_tonumber(lua, slot);
    } else {
        key.kind = type == LUA_TBOOLEAN ? VALUE_BOOLEAN : VALUE_OBJECT;
        key.integer = type == LUA_TBOOLEAN ? lua_toboolean(lua, slot) : serial_of(lua, slot);
    }
    return key;
}

/* Moves each key to its sorted slot, one cycle of the permutation at a time. */
static void arrange(lua_State *lua, value *keys, int count, int first_slot) {
    for (int start = first_slot; start < first_slot + count; start++) {
        if (keys[start - first_slot].slot == start) continue;
        lua_pushvalue(lua, start);
        int to = start;
        for (int from; (from = keys[to - first_slot].slot) != start; to = from) {
            lua_copy(lua, from, to);
            keys[to - first_slot].slot = to;
        }
        lua_replace(lua, to);
        keys[to - first_slot].slot = to;
    }
}

static void make_room(lua_State *lua, int count) {
    if (count > MAX_KEYS || !lua_checkstack(lua, 2 * LUA_MINSTACK))
        mistake(lua, "a table has more than the limit of %d keys that can be put in order", MAX_KEYS);
}

int keys_push(lua_State *lua, int table) {
    static value *keys;
    static int capacity;
    int first_slot = lua_gettop(lua) + 1, count = 0;
    make_room(lua, count);
    for (lua_pushnil(lua); lua_next(lua, table); lua_copy(lua, -2, -1)) {
        if (count == capacity)
            keys = must_have(realloc(keys, (size_t)(capacity = 2 * count + FIRST_CAPACITY) * sizeof *keys));
        keys[count] = key_at(lua, first_slot + count);
        if (++count % LUA_MINSTACK == 0) make_room(lua, count);
    }
    if (value_sort(keys, count)) arrange(lua, keys, count, first_slot);
    return count;
}

void keys_push_first(lua_State *lua, int table) {
    value least = {0};
    lua_pushnil(lua);
    int result = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        value candidate = key_at(lua, result + 1);
        if (least.slot && value_compare(&candidate, &least) > 0) continue;
        least = candidate;
        lua_copy(lua, result + 1, result);
    }
}

bool keys_are_in_order(lua_State *lua, int a, int b) {
    value first = key_at(lua, a), second = key_at(lua, b);
    return value_compare(&first, &second) < 0;
}
