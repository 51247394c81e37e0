/* Matches the patterns of anyorder.no_ops, and passes its calls on to be counted. */
#include "lua/api/no_op.h"

#include "lua/api/arguments.h"
#include "lua/runtime/place.h"

#include <fnmatch.h>

int no_op_count(lua_State *lua) {
    ao_count_no_op(here(lua), ao_intern(argument_text(lua, 1)));
    return 0;
}

int no_op_fits(lua_State *lua) {
    lua_pushboolean(lua, !fnmatch(argument_text(lua, 1), argument_text(lua, 2), 0));
    return 1;
}
