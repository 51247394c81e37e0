/* Defines the host's Lua functions and reads their arguments. A wrong one is a mistake, never a finding. */
#ifndef LUA_ARGUMENTS_H
#define LUA_ARGUMENTS_H

#include "lua/runtime/state.h"

typedef struct api_function {
    const char *name;
    lua_CFunction function;
    unsigned phases;
} api_function;
/* Adds the functions to the table on top of the stack. The list ends with {0}. */
void add_functions(lua_State *lua, const api_function *functions);

/* Replaces functions of a standard library. Each can then pass its arguments on with call_original(). */
void replace_functions(lua_State *lua, const char *library, const luaL_Reg *functions);
int call_original(lua_State *lua);

const char *argument_text(lua_State *lua, int index);
const char *argument_names(lua_State *lua, int index); /* joined by commas; valid until the next call */
int64_t argument_integer(lua_State *lua, int index);
/* An integer, or the hash of a text. */
uint64_t argument_key(lua_State *lua, int index);
void argument_require(lua_State *lua, int index, int type);

typedef enum setting_kind {
    SETTING_TEXT,     /* const char *, which lasts as long as the process */
    SETTING_NAMES,    /* the same; a list is joined with commas */
    SETTING_INTEGER,  /* int64_t */
    SETTING_COUNT,    /* unsigned */
    SETTING_TIME,     /* int64_t, where 0 becomes AO_NONE */
    SETTING_BUDGET,   /* unsigned, likewise */
    SETTING_BOUND,    /* double, likewise */
    SETTING_KEY,      /* uint64_t */
    SETTING_GROUP,    /* uint64_t, a key that is not 0, which to the harness would mean none */
    SETTING_BOOLEAN,  /* bool */
    SETTING_ALLOW,    /* unsigned, from words such as "lose, duplicate" */
    SETTING_FUNCTION, /* int, a reference in the registry; untouched if absent, like all others */
    SETTING_TABLE,    /* not stored */
    SETTING_ANY       /* not stored */
} setting_kind;

typedef struct setting {
    const char *name;
    setting_kind kind;
    void *place;
} setting;
/* Reads a table of named settings, which may be nil. The list ends with {0}. */
void read_settings(lua_State *lua, int index, const setting *settings);
#define READ_SETTINGS(lua, index, ...) read_settings(lua, index, (const setting[]){__VA_ARGS__, {0}})

/* The position of `word` among the choices, which end with NULL. */
unsigned choose(lua_State *lua, const char *what, const char *word, const char *const *choices);

#endif
