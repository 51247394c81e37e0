/* Lua values as text, for messages, timers and the store: a Lua literal with its keys in order. */
#ifndef LUA_WIRE_H
#define LUA_WIRE_H

#include "state.h"

enum { MAX_NESTING = 30, MAX_VALUE_SIZE = 16 << 20 };

typedef enum wire_mode {
    WIRE_STRICT,    /* a function or a coroutine is a mistake */
    WIRE_DATA_ONLY, /* they are left out */
} wire_mode;

void wire_add(buffer *out, lua_State *lua, int index, wire_mode mode);
/* The same into a buffer that is valid until the next call. */
const buffer *wire_encode(lua_State *lua, int index, wire_mode mode);
/* Pushes the value. No bytes are nil, and text that is no literal is a mistake. */
void wire_push(lua_State *lua, const char *text, size_t size);

static inline bool wire_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool wire_is_letter(char character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_';
}

/* Refuses a table that lies too deep. */
void wire_check_nesting(lua_State *lua, int depth);
/* Adds a string, a number or a boolean as Lua would print it, with all a float's digits. */
void wire_add_plain(buffer *out, lua_State *lua, int index);

#endif
