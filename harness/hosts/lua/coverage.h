/* Lines of Lua that run: features for the guided engines, and counts for an lcov tracefile. */
#ifndef LUA_COVERAGE_H
#define LUA_COVERAGE_H

#include "state.h"

/* If ANYORDER_LCOV names a file, counts lines from now on and writes them there at exit. */
void coverage_start(void);
bool coverage_is_wanted(void);
void coverage_note_line(lua_State *lua, lua_Debug *event);
/* Call it when a state is made or reset, since an address can then mean another file. */
void coverage_forget_addresses(void);

#endif
