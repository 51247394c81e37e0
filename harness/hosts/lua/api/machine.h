/* A Lua node's machine, whose sockets and files share one table of numbers. */
#ifndef LUA_MACHINE_H
#define LUA_MACHINE_H

#include "lua/api/modules.h"
#include "machine/handle.h"

machine *own_machine(lua_State *lua);
/* The one whose number is the first argument. */
handle *handle_argument(lua_State *lua);

#endif
