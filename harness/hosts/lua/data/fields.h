/* Lua tables as fields, for digests and traces. */
#ifndef LUA_FIELDS_H
#define LUA_FIELDS_H

#include "lua/runtime/state.h"

typedef enum field_mark { MARK_NONE, MARK_VARIES, MARK_SET } field_mark;

/* Writes each entry of the table as a field; any other value is written as the field "value". */
void fields_write(lua_State *lua, int index, ao_fields *out);
/* If the table came from ao.field_varies() or ao.field_set(), pushes the value inside. */
field_mark fields_unwrap(lua_State *lua, int table);

#endif
