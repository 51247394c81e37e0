/* The Lua functions that read a run and state its properties. */
#include "lua/api/modules.h"
#include "lua/data/wire.h"
#include "lua/runtime/node.h"
#include "lua/runtime/place.h"

static ao_node *reporter(lua_State *lua) {
    if (!state_of(lua)->node)
        mistake(lua, "only a node can report a value: call this in a handler, or in after_step");
    return state_of(lua)->node->handle;
}

static bool is_running(lua_State *lua) {
    return state_of(lua)->phase & (IN_HANDLER | IN_CHECK | IN_TEST) && ao_current_world();
}

static int now(lua_State *lua) {
    lua_pushinteger(lua, is_running(lua) ? ao_now() : 0);
    return 1;
}

/* The node named at 1, or else the running one, or else none. */
static const ao_node *clock_owner(lua_State *lua) {
    return lua_isnoneornil(lua, 1) ? ao_self() : ao_find_at(place_of_caller(lua), argument_text(lua, 1));
}

static int wall_clock(lua_State *lua) {
    lua_pushinteger(lua, is_running(lua) ? ao_wall_clock(clock_owner(lua)) : AO_EPOCH_US);
    return 1;
}

static int monotonic_clock(lua_State *lua) {
    lua_pushinteger(lua, is_running(lua) ? ao_monotonic_clock(clock_owner(lua)) : 0);
    return 1;
}

static void encode_fields(lua_State *lua, void *encoded) {
    node_push_fields(lua);
    *(const ao_text **)encoded = wire_encode(lua, -1, WIRE_DATA_ONLY);
}

static int read_state(lua_State *lua) {
    node *node = world_find_node(lua, argument_text(lua, 1));
    const ao_text *encoded = NULL;
    if (ao_state(node->handle)) state_run(&node->state, IN_CHECK, encode_fields, &encoded);
    if (state_of(lua)->is_abandoned) state_abandon(state_of(lua));
    wire_push(lua, encoded ? encoded->bytes : NULL, encoded ? encoded->size : 0);
    return 1;
}

static int assert_that(lua_State *lua) {
    const char *property = argument_text(lua, 2);
    if (!lua_toboolean(lua, 1))
        ao_fail_at(place_of_caller(lua), property, "%s",
                   lua_gettop(lua) > 2 ? repeatable_format(lua, 3) : "it does not hold");
    return 0;
}

static int monotone(lua_State *lua) {
    const char *property = argument_text(lua, 1);
    ao_monotone_value value = {.value = argument_integer(lua, 2)};
    READ_SETTINGS(lua, 3, {"key", SETTING_KEY, &value.key}, {"falling", SETTING_BOOLEAN, &value.falling},
                  {"stored", SETTING_BOOLEAN, &value.stored});
    ao_monotone_at(here(lua), reporter(lua), property, value);
    return 0;
}

static int report(lua_State *lua) {
    const char *property = argument_text(lua, 1);
    ao_report_value value = {.key = argument_key(lua, 2)};
    int is_whole = false;
    if (lua_type(lua, 3) == LUA_TNUMBER) value.value = lua_tointegerx(lua, 3, &is_whole);
    if (!is_whole) value.text = wire_encode(lua, 3, WIRE_STRICT)->bytes;
    ao_report_at(here(lua), reporter(lua), property, value);
    return 0;
}

static int reached(lua_State *lua) {
    ao_reached_at(here(lua), argument_text(lua, 1));
    return 0;
}

static int outcome(lua_State *lua) {
    ao_outcome(argument_text(lua, 1));
    return 0;
}

static int feature(lua_State *lua) {
    const char *name = argument_text(lua, 1);
    ao_feature(name, argument_key(lua, 2));
    return 0;
}

/* The text is made even with no trace, because making it can fail or have effects. */
static int log_line(lua_State *lua) {
    if (lua_isnone(lua, 1)) argument_text(lua, 1);
    const char *text = repeatable_format(lua, 1);
    if (state_of(lua)->phase & (IN_HANDLER | IN_CHECK)) ao_log_at(here(lua), "%s", text);
    return 0;
}

enum { IN_RUN = IN_HANDLER | IN_CHECK };

const api_function check_functions[] = {{"now", now, ANYWHERE},
                                        {"wall_clock", wall_clock, ANYWHERE},
                                        {"monotonic_clock", monotonic_clock, ANYWHERE},
                                        {"state", read_state, IN_CHECK | IN_TEST},
                                        {"assert", assert_that, IN_WORLD},
                                        {"monotone", monotone, IN_RUN},
                                        {"report", report, IN_RUN},
                                        {"reached", reached, IN_RUN},
                                        {"outcome", outcome, IN_RUN},
                                        {"feature", feature, IN_RUN},
                                        {"log", log_line, ANYWHERE},
                                        {0}};
