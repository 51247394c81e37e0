/* Copies a test's function into a node's state: its code, and copies of its arguments and upvalues. */
#include "lua/api/script.h"
#include "lua/data/wire.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/node.h"

typedef struct node_call {
    lua_State *test;
    int function, last_argument;
    node *node;
} node_call;

static ao_text code, results;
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
static void copy_value(lua_State *from, int index, lua_State *to) {
    void (*push_own)(lua_State *) = is_same(from, index, push_globals) ? push_globals
                                    : is_same(from, index, push_api)   ? push_api
                                                                       : NULL;
    const ao_text *copy = push_own ? NULL : wire_encode(from, index, WIRE_STRICT);
    if (!to) return;
    luaL_checkstack(to, LUA_MINSTACK, NULL);
    if (push_own)
        push_own(to);
    else
        wire_push(to, copy->bytes, copy->size);
}

static void copy_inputs(const node_call *node_call, lua_State *to) {
    lua_State *test = node_call->test;
    for (int upvalue = 1; lua_getupvalue(test, node_call->function, upvalue); upvalue++, lua_pop(test, 1)) {
        copy_value(test, lua_gettop(test), to);
        if (to) lua_setupvalue(to, -2, upvalue);
    }
    for (int index = node_call->function + 1; index <= node_call->last_argument; index++)
        copy_value(test, index, to);
}

/* Each result is kept as its text and a NUL. A function that has waited ends too late for that. */
static int keep_results(lua_State *lua, int status, lua_KContext call) {
    (void)status;
    for (int index = 1; call == calls_made && index <= lua_gettop(lua); index++) {
        wire_add(&results, lua, index, WIRE_DATA_ONLY);
        ao_text_add_bytes(&results, "", 1);
    }
    return 0;
}

static int call_and_keep(lua_State *lua) {
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, calls_made, keep_results);
    return keep_results(lua, LUA_OK, calls_made);
}

static void run_in_node(lua_State *lua, void *argument) {
    const node_call *node_call = argument;
    lua_State *coroutine = state_of(lua)->spare;
    state_keep_site(state_of(lua));
    lua_pushcfunction(coroutine, call_and_keep);
    if (luaL_loadbufferx(coroutine, code.bytes, code.size, "call", "b")) lua_error(coroutine);
    copy_inputs(node_call, coroutine);
    node_run_spare(state_of(lua), lua_gettop(coroutine) - 1);
}

static void handle(ao_node *handle, void *argument) {
    (void)handle;
    state_run(&((node_call *)argument)->node->state, IN_HANDLER, run_in_node, argument);
}

int script_call_in_node(lua_State *lua, ao_script *script, node *node, int index) {
    node_call node_call = {.test = lua, .function = index, .last_argument = lua_gettop(lua), .node = node};
    if (lua_iscfunction(lua, index)) mistake(lua, "script:call needs a function that is written in Lua");
    copy_inputs(&node_call, NULL);
    lua_pushvalue(lua, index);
    ao_text_clear(&code);
    chunk_dump(lua, &code);
    ao_text_clear(&results);
    (ao_script_call)(script, node->name, handle, &node_call);
    calls_made++;
    int count = 0;
    for (const char *at = results.bytes; at < results.bytes + results.size; at += strlen(at) + 1, count++) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        wire_push(lua, at, strlen(at));
    }
    return count;
}
