/* Lua values as JSON, which is how commands copy_value their arguments. */
#ifndef LUA_JSON_H
#define LUA_JSON_H

#include "lua/runtime/state.h"

/* The table at `index`, or nil, as a JSON object. The text is valid until the next call. */
const char *json_of_arguments(lua_State *lua, int index);
/* A null is nil, as on the wire. */
void json_push(lua_State *lua, const char *text);

#endif
