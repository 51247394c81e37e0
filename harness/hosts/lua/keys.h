/* The one order of a table's keys: integers, floats and strings, each rising; false, true; then objects,
 * oldest first. */
#ifndef LUA_KEYS_H
#define LUA_KEYS_H

#include "state.h"

enum { MAX_KEYS = 900000 };

typedef enum rank { RANK_INTEGER, RANK_FLOAT, RANK_STRING, RANK_BOOLEAN, RANK_OBJECT } rank;

typedef struct key {
    rank rank;
    int slot, length; /* for the caller: where the key or its entry is */
    union {
        int64_t integer;
        double number;
        size_t size;
    };
    const char *text;
} key;

key key_at(lua_State *lua, int slot);
/* Returns whether any had to move. */
bool keys_sort(key *keys, int count);

/* Pushes the keys in order, with room left above them, and returns how many there are. */
int keys_push(lua_State *lua, int table);
/* Pushes the first key, or nil. */
void keys_push_first(lua_State *lua, int table);
/* Whether the key at `a` comes before the one at `b`. */
bool keys_are_in_order(lua_State *lua, int a, int b);

#endif
