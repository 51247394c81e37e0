/* Where an error began, if it has been caught and raised again. */
#ifndef LUA_ORIGIN_H
#define LUA_ORIGIN_H

#include "lua/runtime/state.h"

/* Notes the error on top of the stack, which `raiser` has just raised. */
void origin_note(lua_State *lua, lua_State *raiser);
/* Notes that a message handler has made the value on top of the stack out of the latest error. */
void origin_note_result(lua_State *lua);
/* Fills in the state's ending for the error on top of the stack, which nothing catches. */
void origin_end(lua_State *lua);

#endif
