/* The Lua functions for histories. */
#include "anyorder/history.h"

#include "lua/api/modules.h"
#include "lua/data/wire.h"
#include "lua/repeatable/keys.h"
#include "lua/runtime/place.h"
#include "lua/runtime/world.h"

/* Its bytes are a string that is left on the stack. */
static ao_value read_value(lua_State *lua, int index) {
    int is_whole = false;
    lua_Integer whole = lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (lua_isnoneornil(lua, index)) return AO_NIL;
    if (lua_isboolean(lua, index)) return AO_BOOLEAN(lua_toboolean(lua, index));
    if (is_whole) return AO_NUMBER(whole);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    return (ao_value){AO_VALUE_LITERAL,
                      .bytes = lua_pushstring(lua, wire_encode(lua, index, WIRE_STRICT)->bytes)};
}

static void push_value(lua_State *lua, const ao_value *value) {
    if (value->kind == AO_VALUE_BOOLEAN)
        lua_pushboolean(lua, value->number != 0);
    else if (value->kind == AO_VALUE_NUMBER)
        lua_pushinteger(lua, value->number);
    else
        wire_push(lua, value->bytes, value->size);
}

typedef struct step_call {
    ao_value *state, result;
    const ao_operation *operation;
} step_call;

/* The stack is gone by the time that the harness copies it. */
static ao_value keep_value(lua_State *lua, int index, ao_text *bytes) {
    ao_value value = read_value(lua, index);
    if (!value.bytes) return value;
    ao_text_clear(bytes);
    ao_text_add(bytes, value.bytes);
    value.bytes = bytes->bytes;
    return value;
}

static void call_step(lua_State *lua, void *argument) {
    static ao_text state, result;
    step_call *call = argument;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, ao_user());
    push_value(lua, call->state);
    lua_pushstring(lua, call->operation->name);
    for (int at = 0; at < AO_MAX_ARGUMENTS; at++) push_value(lua, &call->operation->arguments[at]);
    state_call(lua, 2 + AO_MAX_ARGUMENTS, 2);
    int top = lua_gettop(lua);
    *call->state = keep_value(lua, top - 1, &state);
    call->result = keep_value(lua, top, &result);
}

static ao_value step(ao_value *state, const ao_operation *operation) {
    step_call call = {.state = state, .operation = operation};
    world_run_outside_nodes(world_current(), IN_CHECK, call_step, &call);
    return call.result;
}

/* The set-up state keeps a step function under its history's interned name. */
static int declare(lua_State *lua) {
    ao_history_config config = {.name = ao_intern(argument_text(lua, 1))};
    argument_require(lua, 2, LUA_TTABLE);
    READ_SETTINGS(lua, 2, {"specification", SETTING_TEXT, &config.specification},
                  {"step", SETTING_FUNCTION, NULL}, {"initial", SETTING_ANY, NULL},
                  {"max_steps", SETTING_COUNT, &config.max_steps});
    if (state_of(lua)->node) return 0;
    if (lua_getfield(lua, 2, "step")) config.step = step;
    config.user = (void *)config.name;
    lua_rawsetp(lua, LUA_REGISTRYINDEX, config.user);
    lua_getfield(lua, 2, "initial");
    config.initial = read_value(lua, lua_gettop(lua));
    ao_history_at(here(lua), ao_current_world(), config);
    return 0;
}

static int begin(lua_State *lua) {
    enum { FIRST_ARGUMENT = 4 };
    const char *history = argument_text(lua, 1);
    ao_operation operation = {.name = argument_text(lua, 3)};
    if (lua_gettop(lua) >= FIRST_ARGUMENT + AO_MAX_ARGUMENTS)
        mistake(lua, "an operation takes at most %d arguments; put the rest in a table", AO_MAX_ARGUMENTS);
    lua_settop(lua, FIRST_ARGUMENT + AO_MAX_ARGUMENTS - 1);
    operation.key = read_value(lua, 2);
    for (int at = 0; at < AO_MAX_ARGUMENTS; at++)
        operation.arguments[at] = read_value(lua, FIRST_ARGUMENT + at);
    lua_pushinteger(lua, (lua_Integer)ao_history_begin_at(here(lua), ao_self(), history, operation));
    return 1;
}

/* If the table is a list, as the result of a set's `read` must be. */
static void read_members(lua_State *lua, int table, ao_value *result) {
    int top = lua_gettop(lua), count = keys_push(lua, table);
    lua_settop(lua, top);
    ao_value *members = lua_newuserdata(lua, ((size_t)count + 1) * sizeof *members);
    for (int at = 0; at < count; at++) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        if (lua_rawgeti(lua, table, at + 1) == LUA_TNIL) return;
        members[at] = read_value(lua, lua_gettop(lua));
    }
    result->members = members;
    result->count = (size_t)count;
}

static int end(lua_State *lua) {
    uint64_t id = (uint64_t)argument_integer(lua, 1);
    lua_settop(lua, 2);
    ao_value result = read_value(lua, 2);
    if (lua_istable(lua, 2)) read_members(lua, 2, &result);
    ao_history_end_at(here(lua), ao_self(), id, result);
    return 0;
}

static int refuse(lua_State *lua) {
    ao_history_refuse_at(here(lua), ao_self(), (uint64_t)argument_integer(lua, 1));
    return 0;
}

const api_function history_functions[] = {{"history", declare, IN_SETUP},
                                          {"history_begin", begin, IN_HANDLER},
                                          {"history_end", end, IN_HANDLER},
                                          {"history_refuse", refuse, IN_HANDLER},
                                          {0}};
