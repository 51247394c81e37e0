/* Lua tables as fields, for digests and traces. */
#ifndef LUA_FIELDS_H
#define LUA_FIELDS_H

#include <limits.h>

#include "lua/runtime/state.h"

typedef enum field_mark {
    MARK_NONE,
    MARK_VARIES,
    MARK_SET,
    MARK_DECIMALS /* plus their number */
} field_mark;

enum { UNSTATED_DECIMALS = INT_MIN };

int fields_require_decimals(lua_State *lua, int64_t decimals);

/* Writes each entry of the table as a field; any other value is written as the field "value". */
void fields_write(lua_State *lua, int index, int decimals, ao_fields *out);
/* The same for a payload, which may be shown as a list. */
void fields_write_payload(lua_State *lua, int index, ao_fields *out);
/* If the table came from ao.field_varies(), ao.field_set() or ao.field_float(), pushes the value inside. */
field_mark fields_unwrap(lua_State *lua, int table);

#endif
