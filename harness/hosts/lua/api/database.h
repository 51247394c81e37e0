/* The database node's replies, as Lua values. */
#ifndef LUA_DATABASE_H
#define LUA_DATABASE_H

#include "lua/runtime/state.h"

/* Pushes a list of rows, each keyed by column, which also has `tag`, `changes` and perhaps `error` and
 * `sqlstate`. */
void database_push_reply(lua_State *lua, const ao_message *reply);

#endif
