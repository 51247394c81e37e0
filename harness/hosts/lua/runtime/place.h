/* Where Lua code is: sites for traces, and the words of errors. Nothing here allocates in the state. */
#ifndef LUA_PLACE_H
#define LUA_PLACE_H

#include "lua/runtime/state.h"

/* The innermost frame that is in neither C nor a library file. */
ao_site place_of_caller(lua_State *lua);
/* A hash of the lines that the coroutine is in, outside the built-in files. `site` gets the innermost that is
 * in no library, if there is one. */
uint64_t place_of_stack(lua_State *lua, ao_site *site);
/* Where the function on top of the stack is defined, or else the place of the caller, if that is in a
 * library. */
ao_site place_of_function(lua_State *lua);

/* The line of a hook's event, unless that is in a library. */
ao_site place_of_line(lua_State *lua, lua_Debug *event);
/* Whether the site is in a file of the model that is no library. */
bool place_is_own(ao_site site);
/* The same for where the function on top of the stack is defined. */
bool place_is_own_function(lua_State *lua);

/* The caller's place, unless a handler is running with no trace to show it in. */
static inline ao_site here(lua_State *lua) {
    return state_of(lua)->phase != IN_HANDLER || ao_tracing() ? place_of_caller(lua) : (ao_site){0};
}

/* Adds the error on top of the stack, without the `site` that it may begin with. */
void place_add_error(ao_text *out, lua_State *lua, ao_site site);
void place_add_traceback(ending *ending, lua_State *lua);

/* Passes a line that runs on to coverage. */
void place_note_line(lua_State *lua, lua_Debug *event);
/* Call it when a state is made or reset, since an address can then mean another file. */
void place_forget_addresses(void);

#endif
