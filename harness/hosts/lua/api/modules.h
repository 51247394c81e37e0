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

/* Pushes what tostring() gives. */
const char *repeatable_text(lua_State *lua, int index);
/* Calls string.format() on the arguments from `first` on. */
const char *repeatable_format(lua_State *lua, int first);

extern const api_function setup_functions[], node_functions[], handler_functions[], check_functions[],
    field_functions[], database_functions[], script_functions[], file_functions[], data_file_functions[],
    waiting_functions[], history_functions[], program_functions[], socket_functions[];

#endif
