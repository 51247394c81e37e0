/* The parts of the environment that each Lua state gets. */
#ifndef LUA_MODULES_H
#define LUA_MODULES_H

#include "lua/api/arguments.h"

/* Opens the standard libraries in their repeatable form, and the module "anyorder". */
void open_environment(lua_State *lua);

/* Puts a table with weak keys in the registry. */
void add_weak_table(lua_State *lua, const void *key);

void open_ordering(lua_State *lua);
void open_repeatable(lua_State *lua);

/* Like lua_next(), in the order of pairs(). */
int ordered_step(lua_State *lua, int table);

/* The table has just got a metatable with __gc. */
void finalizers_add(lua_State *lua, int table);
/* For the tables that nothing refers to any more, and for all. */
void finalizers_run_due(lua_State *lua);
int finalizers_run_all(lua_State *lua);

/* A number below `bound`, or any if that is 0. */
uint64_t repeatable_draw(lua_State *lua, uint64_t bound);
/* The wall clock or the monotonic one, in microseconds. */
int64_t repeatable_clock(const state *state, bool is_wall);
/* Pushes Lua's own function for a name such as "debug.upvalueid". */
int push_unrefused(lua_State *lua);

/* Pushes what tostring() gives. */
const char *repeatable_text(lua_State *lua, int index);
/* Calls string.format() on the arguments from `first` on. */
const char *repeatable_format(lua_State *lua, int first);

extern const api_function setup_functions[], node_functions[], handler_functions[], check_functions[],
    field_functions[], database_functions[], script_functions[], file_functions[], data_file_functions[],
    waiting_functions[], history_functions[], program_functions[], socket_functions[],
    machine_file_functions[], service_functions[], packing_functions[];

#endif
