/* What anyorder.no_ops needs from the host. */
#ifndef LUA_NO_OP_H
#define LUA_NO_OP_H

#include <lua.h>

/* Lua: (name) */
int no_op_count(lua_State *lua);
/* Lua: (pattern, name) -> whether it fits, as a file's name does in a shell. */
int no_op_fits(lua_State *lua);

#endif
