/* Scripted tests, as Lua objects. */
#ifndef LUA_SCRIPT_H
#define LUA_SCRIPT_H

#include "lua/runtime/world.h"

#include <anyorder/script.h>

/* Runs the function at `index`, with the arguments after it, as a handler of the node, and pushes its
 * results. */
int script_call_in_node(lua_State *lua, ao_script *script, node *node, int index);

#endif
