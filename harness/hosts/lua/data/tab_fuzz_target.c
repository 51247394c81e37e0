/* A libFuzzer target for the parser of .tab files. Any bytes must give rows, or an error that names the file.
 */
#include "lua/data/tab.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PATH "input.tab"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lua_State *lua = luaL_newstate();
    lua_pushcfunction(lua, tab_parse);
    lua_pushlstring(lua, (const char *)bytes, size);
    lua_pushliteral(lua, PATH);
    lua_pushliteral(lua, ";,|");
    lua_newtable(lua);
    lua_pushinteger(lua, 2);
    bool is_sound = lua_pcall(lua, 5, 3, 0) == LUA_OK ? lua_rawlen(lua, 1) == lua_rawlen(lua, 2)
                                                      : !strncmp(lua_tostring(lua, -1), PATH, strlen(PATH));
    if (!is_sound) abort();
    lua_close(lua);
    return 0;
}
