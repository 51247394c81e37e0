/* Errors that Lua code catches, so that one that is raised again is reported where it began. */
#ifndef LUA_CATCHING_H
#define LUA_CATCHING_H

#include "lua/runtime/state.h"

/* Replaces pcall, xpcall, coroutine.resume and coroutine.wrap by ones that note what they catch. */
void open_catching(lua_State *lua);

#endif
