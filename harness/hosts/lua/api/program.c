/* The Lua functions that add programs and files to a world, and that read a machine's files. */
#include "lua/api/modules.h"
#include "lua/repeatable/keys.h"
#include "lua/runtime/place.h"
#include "lua/runtime/world.h"

#include "kit/source.h"

#include <anyorder/program.h>

static bool is_declaring(lua_State *lua) {
    return !state_of(lua)->node;
}

static const char *word_at(lua_State *lua, int index, const char *what) {
    int type = lua_type(lua, index);
    if (type != LUA_TSTRING && type != LUA_TNUMBER)
        mistake(lua, "%s must be a string or a number, not a %s", what, lua_typename(lua, type));
    size_t size;
    const char *word = lua_tolstring(lua, index, &size);
    if (strlen(word) != size) mistake(lua, "%s cannot hold a NUL", what);
    return ao_intern(word);
}

/* Both lists are valid until the next call. */
static const char *const *read_arguments(lua_State *lua, int table) {
    static ao_text list;
    ao_text_clear(&list);
    if (lua_isnoneornil(lua, table)) return NULL;
    argument_require(lua, table, LUA_TTABLE);
    int top = lua_gettop(lua), count = keys_push(lua, table);
    for (int at = 1; at <= count; at++) {
        lua_settop(lua, top);
        if (lua_rawgeti(lua, table, at) == LUA_TNIL)
            mistake(lua, "a program's arguments are a list with no keys and no gaps, as in {\"-p\", 80}; its "
                         "settings come after them");
        pointers_add(&list, word_at(lua, -1, "each of a program's arguments"));
    }
    lua_settop(lua, top);
    pointers_add(&list, NULL);
    return (const char *const *)list.bytes;
}

static const char *const *read_environment(lua_State *lua, int settings) {
    static ao_text list;
    ao_text_clear(&list);
    if (!lua_istable(lua, settings) || lua_getfield(lua, settings, "environment") == LUA_TNIL) return NULL;
    int table = lua_gettop(lua), last = table + keys_push(lua, table);
    for (int key = table + 1; key <= last; key++, lua_settop(lua, last)) {
        if (lua_type(lua, key) != LUA_TSTRING)
            mistake(lua, "\"environment\" needs names as keys, as in {PORT = 80}");
        lua_getfield(lua, table, lua_tostring(lua, key));
        pointers_add(&list, ao_intern(lua_pushfstring(lua, "%s=%s", lua_tostring(lua, key),
                                                      word_at(lua, -1, "each value in \"environment\""))));
    }
    pointers_add(&list, NULL);
    return (const char *const *)list.bytes;
}

static int add_program(lua_State *lua) {
    static const char *const rules[] = {[AO_EXIT_0_STOPS] = "stop_if_0",
                                        [AO_EXIT_FAILS] = "fail",
                                        [AO_EXIT_RESTARTS] = "restart",
                                        [AO_EXIT_STOPS] = "stop",
                                        NULL};
    const char *rule = rules[AO_EXIT_0_STOPS];
    ao_program_config config = {.name = argument_text(lua, 1), .path = source_resolve(argument_text(lua, 2))};
    lua_settop(lua, 4);
    READ_SETTINGS(lua, 4, {"allow", SETTING_ALLOW, &config.allow}, {"on_exit", SETTING_TEXT, &rule},
                  {"tolerate", SETTING_NAMES, &config.tolerate},
                  {"may_fork", SETTING_BOOLEAN, &config.may_fork},
                  {"stopped", SETTING_BOOLEAN, &config.stopped}, {"environment", SETTING_TABLE, NULL});
    config.on_exit = (ao_on_exit)choose(lua, "rule for an exit called", rule, rules);
    config.arguments = read_arguments(lua, 3);
    config.environment = read_environment(lua, 4);
    if (is_declaring(lua)) ao_add_program_at(here(lua), ao_current_world(), config);
    return 0;
}

static ao_node *node_argument(lua_State *lua) {
    return ao_find_at(here(lua), argument_text(lua, 1));
}

static int add_file(lua_State *lua) {
    const char *path = argument_text(lua, 2);
    argument_require(lua, 3, LUA_TSTRING);
    if (is_declaring(lua))
        ao_add_file_at(here(lua), node_argument(lua), path, lua_tostring(lua, 3), lua_rawlen(lua, 3));
    return 0;
}

static int add_copy(lua_State *lua) {
    const char *path = argument_text(lua, 2), *real_path = source_resolve(argument_text(lua, 3));
    if (is_declaring(lua)) ao_add_copy_at(here(lua), node_argument(lua), path, real_path);
    return 0;
}

static int machine_file(lua_State *lua) {
    size_t size;
    const char *bytes = ao_machine_file(node_argument(lua), argument_text(lua, 2), &size);
    if (bytes)
        lua_pushlstring(lua, bytes, size);
    else
        lua_pushnil(lua);
    return 1;
}

static int machine_folder(lua_State *lua) {
    ao_node *node = node_argument(lua);
    const char *folder = argument_text(lua, 2), *name;
    lua_newtable(lua);
    for (size_t at = 0; (name = ao_machine_entry(node, folder, at)); at++) {
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, (lua_Integer)at + 1);
    }
    return 1;
}

static const char namer_key;

typedef struct naming {
    const ao_write *write;
    const char *name;
} naming;

static void call_namer(lua_State *lua, void *argument) {
    naming *self = argument;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &namer_key);
    lua_pushlstring(lua, self->write->bytes, self->write->size);
    lua_pushstring(lua, self->write->from);
    lua_pushstring(lua, self->write->to);
    lua_pushinteger(lua, self->write->from_port);
    lua_pushinteger(lua, self->write->to_port);
    state_call(lua, 5, 1);
    if (lua_toboolean(lua, -1))
        self->name = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1)
                                                      : word_at(lua, -1, "the name of a write");
}

static const char *name_write(const ao_write *write, void *world) {
    naming self = {write, NULL};
    world_run_outside_nodes(world, IN_CHECK, call_namer, &self);
    return self.name;
}

static int name_writes(lua_State *lua) {
    argument_require(lua, 1, LUA_TFUNCTION);
    lua_settop(lua, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &namer_key);
    if (is_declaring(lua)) ao_name_writes(ao_current_world(), name_write, state_of(lua)->world);
    return 0;
}

const api_function program_functions[] = {{"add_program", add_program, IN_SETUP},
                                          {"add_file", add_file, IN_SETUP},
                                          {"add_copy", add_copy, IN_SETUP},
                                          {"name_writes", name_writes, IN_SETUP},
                                          {"machine_file", machine_file, IN_HANDLER | IN_CHECK},
                                          {"machine_folder", machine_folder, IN_HANDLER | IN_CHECK},
                                          {0}};
