/* Tells the core where handlers wait, for library/waiting.lua. */
#include "kit/value.h"
#include "lua/api/modules.h"
#include "lua/runtime/place.h"
#include "lua/runtime/world.h"

/* One line that waits for one name, or sleeps for one length, is the same loop from whichever handler. */
static uint64_t likeness_of(lua_State *lua, ao_site site) {
    uint64_t line = (uintptr_t)site.file + ((uint64_t)site.line << 48);
    if (lua_type(lua, 1) == LUA_TSTRING) return line ^ value_hash(lua_tostring(lua, 1), lua_rawlen(lua, 1));
    lua_Integer length_us = lua_tointeger(lua, 2);
    return lua_isnil(lua, 1) ? line ^ value_hash((const char *)&length_us, sizeof length_us) : 0;
}

/* Takes the arguments of ao.wait. */
static int begin_wait(lua_State *lua) {
    ao_site site;
    ao_wait wait = {
        .task = (uintptr_t)lua, .place = place_of_stack(lua, &site), .has_timeout = lua_toboolean(lua, 2)};
    if (site.file) wait.likeness = likeness_of(lua, site);
    ao_wait_begin(site, state_of(lua)->node->handle, wait);
    return 0;
}

static int end_wait(lua_State *lua) {
    ao_wait_end(state_of(lua)->node->handle, (uintptr_t)lua);
    return 0;
}

/* Resumes a coroutine, whose errors are then findings. */
static int resume(lua_State *lua) {
    argument_require(lua, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(lua, 1);
    int arguments = lua_gettop(lua) - 1;
    if (lua_status(coroutine) != LUA_YIELD || !lua_checkstack(coroutine, arguments))
        mistake(lua, "the coroutine that called ao.wait has been resumed by something else");
    lua_xmove(lua, coroutine, arguments);
    state_resume(coroutine, lua, arguments);
    return 0;
}

/* Takes a coroutine that has been closed in its wait. */
static int cancel_wait(lua_State *lua) {
    ao_wait_end(state_of(lua)->node->handle, (uintptr_t)lua_tothread(lua, 1));
    return 0;
}

const api_function waiting_functions[] = {{"begin_wait", begin_wait, IN_HANDLER},
                                          {"end_wait", end_wait, IN_HANDLER},
                                          {"cancel_wait", cancel_wait, IN_HANDLER},
                                          {"resume", resume, IN_HANDLER},
                                          {0}};
