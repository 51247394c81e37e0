/* Carries a test's function into a node's state: its code, and copies of its arguments and upvalues. */
#include "node.h"
#include "script.h"
#include "source.h"
#include "wire.h"

typedef struct crossing {
    lua_State *test;
    int function, last_argument;
    node *node;
} crossing;

static buffer code, carried;
static lua_KContext calls_made;

static void push_api(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
    lua_getfield(lua, -1, "anyorder");
    lua_remove(lua, -2);
}

static void push_globals(lua_State *lua) {
    lua_pushglobaltable(lua);
}

static bool is_same(lua_State *lua, int index, void (*push)(lua_State *lua)) {
    push(lua);
    bool same = lua_rawequal(lua, index, -1);
    lua_pop(lua, 1);
    return same;
}

/* The globals and the module "anyorder" become the node's own. With no `to`, it only checks the value. */
static void carry(lua_State *from, int index, lua_State *to) {
    void (*push_own)(lua_State *) = is_same(from, index, push_globals) ? push_globals
                                    : is_same(from, index, push_api)   ? push_api
                                                                       : NULL;
    const buffer *copy = push_own ? NULL : wire_encode(from, index, WIRE_STRICT);
    if (!to) return;
    luaL_checkstack(to, LUA_MINSTACK, NULL);
    if (push_own)
        push_own(to);
    else
        wire_push(to, copy->bytes, copy->size);
}

static void carry_inputs(const crossing *crossing, lua_State *to) {
    lua_State *test = crossing->test;
    for (int upvalue = 1; lua_getupvalue(test, crossing->function, upvalue); upvalue++, lua_pop(test, 1)) {
        carry(test, lua_gettop(test), to);
        if (to) lua_setupvalue(to, -2, upvalue);
    }
    for (int index = crossing->function + 1; index <= crossing->last_argument; index++)
        carry(test, index, to);
}

/* Each result is kept as its text and a NUL. A function that has waited ends too late for that. */
static int keep_results(lua_State *lua, int status, lua_KContext call) {
    (void)status;
    for (int index = 1; call == calls_made && index <= lua_gettop(lua); index++) {
        wire_add(&carried, lua, index, WIRE_DATA_ONLY);
        buffer_add(&carried, "", 1);
    }
    return 0;
}

static int call_and_keep(lua_State *lua) {
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, calls_made, keep_results);
    return keep_results(lua, LUA_OK, calls_made);
}

static void run_in_node(lua_State *lua, void *argument) {
    const crossing *crossing = argument;
    lua_State *coroutine = state_of(lua)->spare;
    lua_pushcfunction(coroutine, call_and_keep);
    if (luaL_loadbufferx(coroutine, code.bytes, code.size, "call", "b")) lua_error(coroutine);
    carry_inputs(crossing, coroutine);
    node_run_spare(state_of(lua), lua_gettop(coroutine) - 1);
}

static void handle(ao_node *handle, void *argument) {
    (void)handle;
    state_run(&((crossing *)argument)->node->state, IN_HANDLER, run_in_node, argument);
}

int script_call_in_node(lua_State *lua, ao_script *script, node *node, int index) {
    crossing crossing = {.test = lua, .function = index, .last_argument = lua_gettop(lua), .node = node};
    if (lua_iscfunction(lua, index)) mistake(lua, "script:call needs a function that is written in Lua");
    carry_inputs(&crossing, NULL);
    lua_pushvalue(lua, index);
    buffer_clear(&code);
    source_dump(lua, &code);
    buffer_clear(&carried);
    (ao_script_call)(script, node->name, handle, &crossing);
    calls_made++;
    int count = 0;
    for (const char *at = carried.bytes; at < carried.bytes + carried.size; at += strlen(at) + 1, count++) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        wire_push(lua, at, strlen(at));
    }
    return count;
}
