/* `--break` for Lua: a prompt at the lines of one step. */
#ifndef LUA_DEBUGGER_H
#define LUA_DEBUGGER_H

#include <anyorder.h>

/* As `break_in` of anyorder/interpreter.h. */
bool debugger_break_in(ao_node *handle);

#endif
