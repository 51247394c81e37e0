/* The one order of a table's keys: integers, floats and strings, each rising; false, true; then objects,
 * oldest first. */
#ifndef LUA_KEYS_H
#define LUA_KEYS_H

#include "kit/value.h"
#include "lua/runtime/state.h"

enum { MAX_KEYS = 900000 };

value key_at(lua_State *lua, int slot);

/* Pushes the keys in order, with room left above them, and returns how many there are. */
int keys_push(lua_State *lua, int table);
/* Pushes the first key, or nil. */
void keys_push_first(lua_State *lua, int table);
/* Whether the key at `a` comes before the one at `b`. */
bool keys_are_in_order(lua_State *lua, int a, int b);

#endif
