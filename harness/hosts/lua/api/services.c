/* What library/skynet needs to run many services in one state. */
#include "lua/api/modules.h"
#include "lua/runtime/c_modules.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/origin.h"

#include <sys/stat.h>

/* From then on, a chunk that is loaded gets that table as its globals. */
static int set_globals(lua_State *lua) {
    lua_settop(lua, 1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    return 0;
}

/* Calls a function on the main thread. An error in it is a finding. */
static int call_on_main(lua_State *lua) {
    lua_State *main = state_of(lua)->main;
    int count = lua_gettop(lua);
    luaL_checkstack(main, count + LUA_MINSTACK, NULL);
    lua_xmove(lua, main, count);
    state_call(main, count - 1, 0);
    return 0;
}

/* Calls a function where no run has begun, and says whether that went without an error and without needing a
 * run. */
static int rehearse(lua_State *lua) {
    state *state = state_of(lua);
    state->is_rehearsing = true, state->has_needed_run = false;
    bool went_well = lua_pcall(lua, lua_gettop(lua) - 1, 0, 0) == LUA_OK;
    state->is_rehearsing = false;
    lua_pushboolean(lua, went_well && !state->has_needed_run);
    return 1;
}

/* Takes a coroutine that has died, and the text that its error has become. */
static int note_origin(lua_State *lua) {
    lua_settop(lua, 2);
    origin_note(lua, lua_tothread(lua, 1));
    return 0;
}

static int mark_as_library(lua_State *lua) {
    lua_Debug function;
    lua_settop(lua, 1);
    lua_getinfo(lua, ">S", &function);
    source *source = source_of_chunk(function.source);
    if (source) source->is_library = true;
    return 0;
}

static int real_kind(lua_State *lua) {
    struct stat status;
    bool exists = !stat(source_resolve(luaL_checkstring(lua, 1)), &status);
    lua_pushstring(lua, !exists ? NULL : S_ISDIR(status.st_mode) ? "folder" : "file");
    return 1;
}

/* A light userdata that stands for a small number. */
static int pointer(lua_State *lua) {
    lua_pushlightuserdata(
        lua, (void *)(uintptr_t)(uint32_t)lua_tointeger(lua, 1)); /* NOLINT(performance-no-int-to-ptr) */
    return 1;
}

static int is_tracing(lua_State *lua) {
    lua_pushboolean(lua, ao_tracing());
    return 1;
}

const api_function service_functions[] = {
    {"set_globals", set_globals, ANYWHERE},  {"call_on_main", call_on_main, ANYWHERE},
    {"rehearse", rehearse, IN_NODE},         {"mark_as_library", mark_as_library, ANYWHERE},
    {"note_origin", note_origin, ANYWHERE},  {"real_kind", real_kind, ANYWHERE},
    {"pointer", pointer, ANYWHERE},          {"is_tracing", is_tracing, IN_HANDLER},
    {"search_c", c_module_search, ANYWHERE}, {"finalize_all", finalizers_run_all, ANYWHERE},
    {"unrefused", push_unrefused, ANYWHERE}, {0}};
