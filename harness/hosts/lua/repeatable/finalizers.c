/* __gc. When the collector runs by itself differs from build to build, so a table is finalized only by a call
 * of collectgarbage(). Until then, a list that belongs to the globals of the moment keeps it alive. */
#include "lua/api/modules.h"

static const char lists_key, watched_key, dead_key;

/* Pushes the table that is kept under that key for the current globals. */
static void push_own(lua_State *lua, const void *key) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, key) == LUA_TNIL) {
        lua_pop(lua, 1);
        add_weak_table(lua, key);
        lua_rawgetp(lua, LUA_REGISTRYINDEX, key);
    }
    lua_pushglobaltable(lua);
    if (lua_rawget(lua, -2) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushglobaltable(lua);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
}

/* The list has each table at its place, and each place under its table. */
static void append(lua_State *lua, int list, int table) {
    lua_pushvalue(lua, table);
    if (lua_rawget(lua, list) == LUA_TNIL) {
        lua_Integer place = (lua_Integer)lua_rawlen(lua, list) + 1;
        lua_pushvalue(lua, table);
        lua_rawseti(lua, list, place);
        lua_pushvalue(lua, table);
        lua_pushinteger(lua, place);
        lua_rawset(lua, list);
    }
    lua_pop(lua, 1);
}

void finalizers_add(lua_State *lua, int table) {
    if (state_of(lua)->phase == IN_CHECK) return;
    push_own(lua, &lists_key);
    append(lua, lua_gettop(lua), table);
    lua_pop(lua, 1);
}

/* Pushes the list, and leaves none in its place. */
static lua_Integer take_list(lua_State *lua) {
    push_own(lua, &lists_key);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &lists_key);
    lua_pushglobaltable(lua);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    return (lua_Integer)lua_rawlen(lua, -1);
}

static void finalize_latest_first(lua_State *lua, int list, lua_Integer count) {
    for (int top = lua_gettop(lua); count; count--, lua_settop(lua, top)) {
        if (lua_rawgeti(lua, list, count) == LUA_TNIL || luaL_getmetafield(lua, -1, "__gc") == LUA_TNIL)
            continue;
        lua_insert(lua, -2);
        state_call(lua, 1, 0);
    }
}

int finalizers_run_all(lua_State *lua) {
    lua_Integer count = take_list(lua);
    finalize_latest_first(lua, lua_gettop(lua), count);
    return 0;
}

/* A watcher is {table, place}, and dies with its table. */
static int note_death(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &dead_key) == LUA_TNIL || lua_rawgeti(lua, 1, 2) == LUA_TNIL)
        return 0;
    lua_rawgeti(lua, 1, 1);
    lua_rawset(lua, -3);
    return 0;
}

static void watch_all(lua_State *lua, int watched, int list, lua_Integer count) {
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, note_death);
    lua_setfield(lua, -2, "__gc");
    for (lua_Integer place = 1; place <= count; place++) {
        lua_rawgeti(lua, list, place);
        lua_createtable(lua, 2, 0);
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, -2, 1);
        lua_pushinteger(lua, place);
        lua_rawseti(lua, -2, 2);
        lua_pushvalue(lua, -3);
        lua_setmetatable(lua, -2);
        lua_rawset(lua, watched);
    }
}

/* Puts the tables that are still alive back in the list, in their order. */
static void keep_living(lua_State *lua, int watched, int dead, lua_Integer count) {
    lua_newtable(lua);
    int living = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, watched); lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, 2);
        lua_pushvalue(lua, -3);
        lua_rawset(lua, living);
        lua_pushnil(lua);
        lua_rawseti(lua, -2, 2);
    }
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, living))
        if (lua_rawgeti(lua, dead, place) == LUA_TNIL && lua_rawgeti(lua, living, place) != LUA_TNIL)
            finalizers_add(lua, living + 2);
}

void finalizers_run_due(lua_State *lua) {
    if (state_of(lua)->phase == IN_CHECK || lua_rawgetp(lua, LUA_REGISTRYINDEX, &lists_key) == LUA_TNIL)
        return;
    add_weak_table(lua, &watched_key);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &watched_key);
    int watched = lua_gettop(lua), dead = watched + 1;
    lua_newtable(lua);
    lua_pushvalue(lua, dead);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &dead_key);
    lua_Integer count = take_list(lua);
    watch_all(lua, watched, dead + 1, count);
    lua_settop(lua, dead);
    if (count) lua_gc(lua, LUA_GCCOLLECT, 0);
    keep_living(lua, watched, dead, count);
    lua_pushnil(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &dead_key);
    finalize_latest_first(lua, dead, count);
}
