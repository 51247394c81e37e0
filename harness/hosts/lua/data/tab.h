/* The parser of .tab files. It needs only a plain Lua state, and reports bad input as a Lua error. */
#ifndef LUA_TAB_H
#define LUA_TAB_H

#include <lauxlib.h>
#include <stdbool.h>

enum { MAX_COLUMNS = 4096, MAX_TYPE_PARTS = 16 };

typedef struct span {
    const char *start, *end;
} span;

/* A type as its parts in order: Map_string_Array_int is "MsAi". */
typedef struct cell_type {
    char parts[MAX_TYPE_PARTS + 1];
} cell_type;

typedef struct cell_reader {
    lua_State *lua;
    const char *separators; /* one for each level of nesting, outermost first */
    const char *place;      /* errors begin with it, and then any row and column */
    int row;
    const char *column;
} cell_reader;

_Noreturn void cell_refuse(const cell_reader *reader, const char *format, ...);
span span_trimmed(span text);
/* `aliases` is the index of a table from other lower-case names of types to these. */
cell_type cell_read_type(const cell_reader *reader, span text, int aliases);
void cell_push(const cell_reader *reader, const cell_type *type, span text);

/* Lua: (text, path, separators, aliases, type_row, header_rows, match) -> rows, their row numbers, types by
 * column. The last two may be left out. `match` gets the columns' names by position, and returns for any of
 * those positions a {type, default, default_place}. If it gives every type, `type_row` may be 0. */
int tab_parse(lua_State *lua);
/* Lua: (text, place, separators, type) -> value, where the type is one that tab_parse() gave. */
int tab_parse_cell(lua_State *lua);
/* Lua: (text, place, separators, aliases) -> the type, as tab_parse() gives it. */
int tab_parse_type(lua_State *lua);

#endif
