/* Converts between Lua values and JSON. */
#include "lua/data/json.h"

#include "lua/api/arguments.h"
#include "lua/data/wire.h"
#include "lua/repeatable/keys.h"

#include <anyorder/host.h>
#include <jansson.h>
#include <stdlib.h>

/* A mistake leaves by longjmp(), so the tree in hand is kept here until the next one replaces it. */
static json_t *keep_tree(json_t *tree) {
    static json_t *held;
    json_decref(held);
    return held = tree;
}

static json_t *make_value(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(lua, index));
    case LUA_TSTRING:
        return strlen(lua_tostring(lua, index)) == lua_rawlen(lua, index)
                   ? json_string(lua_tostring(lua, index))
                   : NULL;
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? json_integer(lua_tointeger(lua, index))
                                         : json_real(lua_tonumber(lua, index));
    case LUA_TTABLE: return lua_rawlen(lua, index) ? json_array() : json_object();
    default: return NULL;
    }
}

static void fill(lua_State *lua, json_t *container, int table) {
    int top = lua_gettop(lua), last = top + keys_push(lua, table);
    for (int key = top + 1; key <= last; key++, lua_pop(lua, 1)) {
        bool fits = json_is_array(container) ? lua_isinteger(lua, key) && lua_tointeger(lua, key) == key - top
                                             : lua_type(lua, key) == LUA_TSTRING;
        if (!fits)
            mistake(lua, "a command's arguments are JSON: they have names, and each table in them is a list "
                         "or has only string keys");
        lua_pushvalue(lua, key);
        lua_rawget(lua, table);
        json_t *value = make_value(lua, last + 1);
        if (json_is_array(container) ? json_array_append_new(container, value)
                                     : json_object_set_new(container, lua_tostring(lua, key), value))
            mistake(lua,
                    "a command's arguments are JSON: text must be UTF-8 with no byte 0, and numbers finite");
        if (lua_istable(lua, last + 1)) fill(lua, value, last + 1);
    }
    lua_settop(lua, top);
}

const char *json_of_arguments(lua_State *lua, int index) {
    static char *text;
    if (lua_isnoneornil(lua, index)) return "{}";
    argument_require(lua, index, LUA_TTABLE);
    wire_encode(lua, index, WIRE_STRICT); /* for its limits */
    json_t *arguments = keep_tree(must_have(json_object()));
    fill(lua, arguments, index);
    free(text);
    return text = must_have(json_dumps(arguments, 0));
}

static void push_tree(lua_State *lua, json_t *tree, int depth);

static void push_container(lua_State *lua, json_t *tree, int depth) {
    wire_check_nesting(lua, depth);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_createtable(lua, (int)json_array_size(tree), (int)json_object_size(tree));
    size_t at;
    const char *name;
    json_t *member;
    json_array_foreach(tree, at, member) {
        push_tree(lua, member, depth + 1);
        lua_rawseti(lua, -2, (lua_Integer)at + 1);
    }
    json_object_foreach(tree, name, member) {
        push_tree(lua, member, depth + 1);
        lua_setfield(lua, -2, name);
    }
}

static void push_tree(lua_State *lua, json_t *tree, int depth) {
    switch (json_typeof(tree)) {
    case JSON_OBJECT:
    case JSON_ARRAY: push_container(lua, tree, depth); break;
    case JSON_STRING: lua_pushlstring(lua, json_string_value(tree), json_string_length(tree)); break;
    case JSON_INTEGER: lua_pushinteger(lua, json_integer_value(tree)); break;
    case JSON_REAL: lua_pushnumber(lua, json_real_value(tree)); break;
    case JSON_TRUE:
    case JSON_FALSE: lua_pushboolean(lua, json_is_true(tree)); break;
    case JSON_NULL: lua_pushnil(lua); break;
    }
}

void json_push(lua_State *lua, const char *text) {
    json_t *tree = keep_tree(ao_json_arguments(text));
    if (!tree) mistake(lua, "a command's arguments are not JSON: %.200s", text);
    push_tree(lua, tree, 0);
}
