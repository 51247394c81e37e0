/* The Lua functions that declare links, the contract, commands and checks, and that read options. */
#include "lua/api/modules.h"
#include "lua/data/json.h"
#include "lua/data/wire.h"
#include "lua/runtime/place.h"
#include "lua/runtime/world.h"

#include <stdlib.h>

static const char checks_key;

/* NULL in a node's state, where set-up declares nothing. */
static ao_world *declaring(lua_State *lua) {
    return state_of(lua)->node ? NULL : ao_current_world();
}

static int add_link(lua_State *lua) {
    ao_link_config config = {0};
    READ_SETTINGS(lua, 1, {"from", SETTING_NAMES, &config.from}, {"to", SETTING_NAMES, &config.to},
                  {"type", SETTING_NAMES, &config.type}, {"both_ways", SETTING_BOOLEAN, &config.both_ways},
                  {"allow", SETTING_ALLOW, &config.allow}, {"ordered", SETTING_BOOLEAN, &config.ordered},
                  {"causal", SETTING_BOOLEAN, &config.causal},
                  {"latency_us", SETTING_TIME, &config.latency_us},
                  {"max_delay_us", SETTING_TIME, &config.max_delay_us});
    if (declaring(lua)) ao_link_at(here(lua), declaring(lua), config);
    return 0;
}

static int contract(lua_State *lua) {
    ao_contract_config config = {0};
    READ_SETTINGS(
        lua, 1, {"allow", SETTING_ALLOW, &config.allow}, {"horizon_us", SETTING_TIME, &config.horizon_us},
        {"settle_us", SETTING_TIME, &config.settle_us}, {"max_drops", SETTING_BUDGET, &config.max_drops},
        {"max_crashes", SETTING_BUDGET, &config.max_crashes},
        {"max_delay_us", SETTING_TIME, &config.max_delay_us},
        {"max_outage_us", SETTING_TIME, &config.max_outage_us},
        {"max_events", SETTING_BUDGET, &config.max_events},
        {"max_skew_us", SETTING_TIME, &config.max_skew_us},
        {"max_drift_percent", SETTING_BOUND, &config.max_drift_percent});
    if (declaring(lua)) ao_contract_at(here(lua), declaring(lua), config);
    return 0;
}

static int command(lua_State *lua) {
    const char *node = argument_text(lua, 1), *type = argument_text(lua, 2);
    int64_t at_us = argument_integer(lua, 3);
    ao_window window = {at_us, at_us};
    bool has_window = !lua_isnoneornil(lua, 5);
    READ_SETTINGS(lua, 5, {"earliest_us", SETTING_INTEGER, &window.earliest_us},
                  {"latest_us", SETTING_INTEGER, &window.latest_us});
    if (!declaring(lua)) return 0;
    const char *arguments = json_of_arguments(lua, 4);
    if (has_window)
        ao_command_within_at(here(lua), declaring(lua), node, type, at_us, window, "%s", arguments);
    else
        ao_command_at(here(lua), declaring(lua), node, type, at_us, "%s", arguments);
    return 0;
}

static int store_fill(lua_State *lua) {
    const char *node = argument_text(lua, 1), *key = argument_text(lua, 2);
    const ao_text *value = wire_encode(lua, 3, WIRE_STRICT);
    if (declaring(lua))
        ao_store_fill_at(here(lua), ao_find_at(here(lua), node), key, value->size ? value->bytes : NULL,
                         value->size);
    return 0;
}

static int token_kind(lua_State *lua) {
    static const char *const places[] = {
        [AO_EXTERNAL] = "external", [AO_STORE] = "store", [AO_MEMORY] = "memory", NULL};
    ao_token_config config = {.kind = argument_text(lua, 1)};
    const char *where = places[AO_EXTERNAL];
    READ_SETTINGS(lua, 2, {"where", SETTING_TEXT, &where},
                  {"at_most_once", SETTING_BOOLEAN, &config.at_most_once},
                  {"replicas", SETTING_NAMES, &config.replicas},
                  {"issued_at_once", SETTING_BOOLEAN, &config.issued_at_once});
    config.where = (ao_where)choose(lua, "place for a token called", where, places);
    if (declaring(lua)) ao_token_kind_at(here(lua), declaring(lua), config);
    return 0;
}

typedef struct check_call {
    const check *check;
    const char *function;
    bool result;
} check_call;

static void call_check(lua_State *lua, void *argument) {
    check_call *call = argument;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &checks_key);
    lua_rawgeti(lua, -1, call->check->number);
    lua_getfield(lua, -1, call->function);
    lua_pushstring(lua, state_of(lua)->node ? state_of(lua)->node->name : NULL);
    state_call(lua, 1, 1);
    call->result = lua_toboolean(lua, -1);
}

static void after_step(ao_node *handle) {
    check_call call = {.check = ao_user(), .function = "after_step"};
    for (node *node = call.check->world->nodes; node; node = node->next)
        if (node->handle == handle) state_run(&node->state, IN_CHECK, call_check, &call);
}

static bool run_world_check(const char *function) {
    check_call call = {.check = ao_user(), .function = function};
    world_run_outside_nodes(call.check->world, IN_CHECK, call_check, &call);
    return call.result;
}

static void at_end(ao_world *world) {
    (void)world;
    run_world_check("at_end");
}

static bool goal(ao_world *world) {
    (void)world;
    return run_world_check("goal");
}

/* Adds the table at 1 to this state's list of checks, and returns its number. */
static lua_Integer keep_check(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &checks_key) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &checks_key);
    }
    lua_Integer number = luaL_len(lua, -1) + 1;
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, number);
    return number;
}

static int add_check(lua_State *lua) {
    ao_check_config config = {0};
    int has_after_step = 0, has_at_end = 0, has_goal = 0;
    argument_require(lua, 1, LUA_TTABLE);
    READ_SETTINGS(lua, 1, {"name", SETTING_TEXT, &config.name}, {"nodes", SETTING_NAMES, &config.nodes},
                  {"after_step", SETTING_FUNCTION, &has_after_step},
                  {"at_end", SETTING_FUNCTION, &has_at_end}, {"goal", SETTING_FUNCTION, &has_goal});
    world *world = state_of(lua)->world;
    check declared = {world, keep_check(lua), world->checks};
    if (!declaring(lua)) return 0;
    config.user = world->checks = memcpy(must_have(malloc(sizeof declared)), &declared, sizeof declared);
    config.after_step = has_after_step ? after_step : NULL;
    config.at_end = has_at_end ? at_end : NULL;
    config.goal = has_goal ? goal : NULL;
    ao_check_at(here(lua), declaring(lua), config);
    return 0;
}

static int agree(lua_State *lua) {
    const char *property = argument_text(lua, 1), *paths = argument_names(lua, 2);
    if (declaring(lua)) ao_agree_at(here(lua), declaring(lua), property, paths);
    return 0;
}

static int sometimes(lua_State *lua) {
    const char *name = argument_text(lua, 1);
    if (declaring(lua)) ao_sometimes_at(here(lua), declaring(lua), name);
    return 0;
}

static int option_text(lua_State *lua) {
    lua_pushstring(lua, ao_option_text_at(here(lua), argument_text(lua, 1)));
    return 1;
}

static int option_int(lua_State *lua) {
    lua_pushinteger(lua, ao_option_int_at(here(lua), argument_text(lua, 1)));
    return 1;
}

static int option_has(lua_State *lua) {
    const char *key = argument_text(lua, 1), *choice = argument_text(lua, 2);
    lua_pushboolean(lua, ao_option_has_at(here(lua), key, choice));
    return 1;
}

const api_function setup_functions[] = {{"link", add_link, IN_SETUP},
                                        {"contract", contract, IN_SETUP},
                                        {"command", command, IN_SETUP | IN_WORKLOAD},
                                        {"store_fill", store_fill, IN_SETUP},
                                        {"token_kind", token_kind, IN_SETUP},
                                        {"check", add_check, IN_SETUP},
                                        {"agree", agree, IN_SETUP},
                                        {"sometimes", sometimes, IN_SETUP},
                                        {"option_text", option_text, IN_WORLD},
                                        {"option_int", option_int, IN_WORLD},
                                        {"option_has", option_has, IN_WORLD},
                                        {0}};
