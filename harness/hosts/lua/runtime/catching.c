/* Lua's four ways to catch an error. Each behaves as Lua's own does, and tells origin.c what it caught. */
#include "lua/runtime/catching.h"

#include "lua/api/arguments.h"
#include "lua/runtime/origin.h"

/* By the tail call, the user's handler finds the stack as it would without this. */
static const char handler_maker[] =
    "local note = ... "
    "return function(handler) return function(raised) return handler(note(raised)) end end";

static int note(lua_State *lua) {
    origin_note(lua, lua);
    return 1;
}

/* The stack holds the message handler, true, and then the results or the error. */
static int finish_call(lua_State *lua, int status, lua_KContext has_own_handler) {
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(lua) - 1;
    if (has_own_handler && status == LUA_ERRRUN) origin_note_result(lua);
    lua_pushboolean(lua, false);
    lua_insert(lua, -2);
    return 2;
}

/* The stack holds the function, its arguments, and the message handler. */
static int call_with_handler(lua_State *lua, bool has_own_handler) {
    lua_pushboolean(lua, true);
    lua_rotate(lua, 1, 2);
    int status = lua_pcallk(lua, lua_gettop(lua) - 3, LUA_MULTRET, 1, has_own_handler, finish_call);
    return finish_call(lua, status, has_own_handler);
}

static int protected_call(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushcfunction(lua, note);
    return call_with_handler(lua, false);
}

static int protected_call_with_handler(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    lua_remove(lua, 2);
    return call_with_handler(lua, true);
}

static bool has_died(lua_State *coroutine) {
    return lua_status(coroutine) != LUA_OK && lua_status(coroutine) != LUA_YIELD;
}

/* A coroutine that has died keeps its stack. */
static int resume(lua_State *lua) {
    lua_State *coroutine = lua_tothread(lua, 1);
    bool was_alive = coroutine && !has_died(coroutine);
    if (was_alive) state_watch_lines(coroutine);
    int count = call_original(lua);
    if (was_alive && has_died(coroutine)) origin_note(lua, coroutine);
    return count;
}

/* Its upvalues are Lua's own coroutine.resume, and the coroutine. */
static int resume_wrapped(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_insert(lua, 1);
    int count = resume(lua);
    if (lua_toboolean(lua, -count)) return count - 1;
#if LUA_VERSION_NUM >= 504
    lua_State *coroutine = lua_tothread(lua, 1);
    if (has_died(coroutine)) { /* closing its variables may change the error */
        lua_resetthread(coroutine);
        lua_xmove(coroutine, lua, 1);
    }
#endif
    if (lua_type(lua, -1) == LUA_TSTRING) {
        luaL_where(lua, 1);
        lua_insert(lua, -2);
        lua_concat(lua, 2);
    }
    return lua_error(lua);
}

static int create(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, coroutine, 1);
    state_count_instructions(coroutine);
    return 1;
}

static int wrap(lua_State *lua) {
    create(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, -2);
    lua_pushcclosure(lua, resume_wrapped, 2);
    return 1;
}

void open_catching(lua_State *lua) {
    lua_register(lua, "pcall", protected_call);
    if (luaL_loadbufferx(lua, handler_maker, sizeof handler_maker - 1, "=xpcall", "t")) lua_error(lua);
    lua_pushcfunction(lua, note);
    lua_call(lua, 1, 1);
    lua_pushcclosure(lua, protected_call_with_handler, 1);
    lua_setglobal(lua, "xpcall");
    lua_getglobal(lua, "coroutine");
    lua_getfield(lua, -1, "resume");
    luaL_setfuncs(lua, (const luaL_Reg[]){{"create", create}, {"resume", resume}, {"wrap", wrap}, {0}}, 1);
    lua_pop(lua, 1);
}
