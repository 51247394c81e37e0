/* What the library files need in order to read .tab and XML files. */
#ifndef LUA_DATA_FILES_H
#define LUA_DATA_FILES_H

#include "lua/runtime/state.h"

/* At the end of set-up: a `--set tab.NAME...` that no table took is a mistake. */
void require_overrides_used(lua_State *lua);

/* Lua: (text, path, is_utf8, option) -> the root element, as {tag, attributes, text, line, children...}.
 * `option` is the one that sets the encoding, if that is not `encoding`. */
int xml_parse(lua_State *lua);

#endif
