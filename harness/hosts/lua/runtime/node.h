/* What other parts of the host need from a Lua node. */
#ifndef LUA_NODE_H
#define LUA_NODE_H

#include "lua/runtime/world.h"

/* A timer's payload starts with this, which tells it from a command's. */
#define TIMER_MARK "T"

/* Pushes the node's fields, in its own state. */
void node_push_fields(lua_State *lua);
/* Runs the function that lies below its arguments on the spare coroutine, where it may wait. */
void node_run_spare(state *state, int arguments);

#endif
