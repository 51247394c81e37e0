/* pairs(), next() and table.sort(), in an order that is the same in every process. */
#include "lua/api/modules.h"
#include "lua/repeatable/keys.h"

#include <limits.h>

static const char walks_key;

static void push_key_list(lua_State *lua, int table) {
    int count = keys_push(lua, table), list = lua_gettop(lua) - count + 1;
    lua_createtable(lua, count, 0);
    lua_insert(lua, list);
    for (; count; count--) lua_rawseti(lua, list, count);
}

/* Pushes the next key of the list that is still in the table, and its value. Returns its position, or 0. */
static lua_Integer push_entry_after(lua_State *lua, int table, int list, lua_Integer position) {
    while (lua_rawgeti(lua, list, ++position) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) return position;
        lua_pop(lua, 2);
    }
    return 0;
}

/* The position of the last key that does not come after the one at `key`. */
static lua_Integer position_of(lua_State *lua, int list, int key) {
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(lua, list);
    while (low < high) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(lua, list, middle);
        if (keys_are_in_order(lua, key, lua_gettop(lua)))
            high = middle - 1;
        else
            low = middle;
        lua_pop(lua, 1);
    }
    return low;
}

/* Its upvalues are the table, its keys and the position reached. */
static int step_pairs(lua_State *lua) {
    lua_Integer position = lua_isnoneornil(lua, 2) ? 0 : lua_tointeger(lua, lua_upvalueindex(3));
    position = push_entry_after(lua, lua_upvalueindex(1), lua_upvalueindex(2), position);
    if (!position) return 1;
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
}

static int ordered_pairs(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushvalue(lua, 1);
    push_key_list(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

/* Replaces the key list of the walk through the table at 1 with the value on top. */
static void set_walk(lua_State *lua, int walks) {
    lua_pushvalue(lua, 1);
    lua_insert(lua, -2);
    lua_rawset(lua, walks);
}

/* A walk sorts the keys at its second step, so that `next(t) == nil` sorts nothing. */
static int ordered_next(lua_State *lua) {
    enum { TABLE = 1, KEY, WALKS, LIST };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, KEY);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &walks_key);
    lua_pushvalue(lua, TABLE);
    bool is_walking = lua_rawget(lua, WALKS) != LUA_TNIL;
    if (!lua_isnil(lua, KEY) && !is_walking) {
        push_key_list(lua, TABLE);
        lua_copy(lua, -1, LIST);
        set_walk(lua, WALKS);
    }
    if (!lua_isnil(lua, KEY) && push_entry_after(lua, TABLE, LIST, position_of(lua, LIST, KEY))) return 2;
    lua_pushnil(lua);
    if (!lua_isnil(lua, LIST)) set_walk(lua, WALKS);
    lua_pushnil(lua);
    if (lua_isnil(lua, KEY)) keys_push_first(lua, TABLE);
    if (lua_isnil(lua, -1)) return 1;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, TABLE);
    return 2;
}

enum { SORTED = 1, COMPARISON, SCRATCH };

static bool is_less(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, COMPARISON)) return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, COMPARISON);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static void merge_sort(lua_State *lua, lua_Integer low, lua_Integer high) {
    if (low >= high) return;
    lua_Integer middle = low + (high - low) / 2;
    merge_sort(lua, low, middle);
    merge_sort(lua, middle + 1, high);
    for (lua_Integer at = low; at <= middle; at++) {
        lua_geti(lua, SORTED, at);
        lua_rawseti(lua, SCRATCH, at - low + 1);
    }
    for (lua_Integer left = low, right = middle + 1, to = low; left <= middle; to++) {
        lua_rawgeti(lua, SCRATCH, left - low + 1);
        if (right <= high) lua_geti(lua, SORTED, right);
        bool takes_right = right <= high && is_less(lua, SCRATCH + 2, SCRATCH + 1);
        lua_settop(lua, SCRATCH + 1 + takes_right);
        lua_seti(lua, SORTED, to);
        lua_settop(lua, SCRATCH);
        ++*(takes_right ? &right : &left);
    }
}

/* Lua's own sort picks pivots by the clock. This one is stable. */
static int stable_sort(lua_State *lua) {
    luaL_checktype(lua, SORTED, LUA_TTABLE);
    if (!lua_isnoneornil(lua, COMPARISON)) luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, SORTED);
    luaL_argcheck(lua, count < INT_MAX, SORTED, "array too big");
    lua_settop(lua, COMPARISON);
    lua_newtable(lua);
    merge_sort(lua, 1, count);
    return 0;
}

void open_ordering(lua_State *lua) {
    add_weak_table(lua, &walks_key);
    lua_register(lua, "pairs", ordered_pairs);
    lua_register(lua, "next", ordered_next);
    replace_functions(lua, "table", (const luaL_Reg[]){{"sort", stable_sort}, {0}});
}

int ordered_step(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 3, NULL);
    lua_pushcfunction(lua, ordered_next);
    lua_pushvalue(lua, table);
    lua_rotate(lua, -3, 2);
    lua_call(lua, 2, 2);
    if (!lua_isnil(lua, -2)) return true;
    lua_pop(lua, 2);
    return false;
}
