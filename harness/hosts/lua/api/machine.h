/* A Lua node's machine, whose sockets and files share one table of numbers. */
#ifndef LUA_MACHINE_H
#define LUA_MACHINE_H

#include "lua/api/modules.h"
#include "machine/handle.h"

machine *own_machine(lua_State *lua);
/* The one whose number is the first argument. */
handle *handle_argument(lua_State *lua);

static inline int number_handle(handle *handle) {
    descriptors *table = handle->machine->state.user;
    return descriptors_put(table, descriptors_first_free(table, 1), handle, false);
}

#endif
