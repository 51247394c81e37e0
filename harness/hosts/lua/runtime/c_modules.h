/* Modules in C. Each state has a copy of its own, whose heap is the state's, and whose globals are reset with
 * it. */
#ifndef LUA_C_MODULES_H
#define LUA_C_MODULES_H

#include "kit/code.h"
#include "lua/runtime/state.h"

extern const binder c_module_binder;

/* The model's `c_modules`, with commas; NULL if it has none. */
extern const char *the_c_modules;
#define ANY_C_MODULE "*"

/* A searcher for `require`. Its arguments are the module's name and a cpath. */
int c_module_search(lua_State *lua);

void c_modules_save(state *state);
void c_modules_restore(state *state);
void c_modules_close(state *state);

#endif
