/* Lua values as the portable values of messages, timers and the store. */
#ifndef LUA_WIRE_H
#define LUA_WIRE_H

#include "kit/value.h"
#include "lua/runtime/state.h"

typedef enum wire_mode {
    WIRE_STRICT,    /* a function or a coroutine is a mistake */
    WIRE_DATA_ONLY, /* they are left out */
} wire_mode;

void wire_add(ao_text *out, lua_State *lua, int index, wire_mode mode);
/* The same into a buffer that is valid until the next call. */
const ao_text *wire_encode(lua_State *lua, int index, wire_mode mode);
/* Pushes the value. No bytes are nil, and text that is no literal is a mistake. */
void wire_push(lua_State *lua, const char *text, size_t size);
/* The same for what a store holds, which a person may have written: text that is no literal, and does not
 * start like a table or a quoted string, is pushed as the string that it is. */
void wire_push_stored(lua_State *lua, const char *text, size_t size);

/* Refuses a table that lies too deep. */
void wire_check_nesting(lua_State *lua, int depth);
/* Adds a string, a number or a boolean as Lua would print it, with all a float's digits. */
void wire_add_plain(ao_text *out, lua_State *lua, int index);

#endif
