/* The Lua functions with which a handler acts: messages, timers, the store, tokens, choices, starts and
 * random streams. */
#include "lua/api/modules.h"
#include "lua/data/wire.h"
#include "lua/runtime/node.h"
#include "lua/runtime/place.h"

static ao_node *self(lua_State *lua) {
    return state_of(lua)->node ? state_of(lua)->node->handle : NULL;
}

/* The node named at `index`, or else the running one. */
static ao_node *node_to_read(lua_State *lua, int index) {
    if (self(lua) && lua_isnoneornil(lua, index)) return self(lua);
    return world_find_node(lua, argument_text(lua, index))->handle;
}

static int send_message(lua_State *lua) {
    const char *to = ao_intern(argument_text(lua, 1)), *type = ao_intern(argument_text(lua, 2));
    const ao_text *payload = wire_encode(lua, 3, WIRE_STRICT);
    ao_send_at(here(lua), self(lua), to, type, payload->bytes, payload->size);
    return 0;
}

static int timer_set(lua_State *lua) {
    static ao_text payload;
    ao_timer timer = {.name = argument_text(lua, 1), .after_us = argument_integer(lua, 2)};
    READ_SETTINGS(lua, 3, {"periodic", SETTING_BOOLEAN, &timer.periodic},
                  {"group", SETTING_GROUP, &timer.group}, {"payload", SETTING_ANY, NULL});
    ao_text_clear(&payload);
    ao_text_add(&payload, TIMER_MARK);
    if (lua_istable(lua, 3) && lua_getfield(lua, 3, "payload")) wire_add(&payload, lua, -1, WIRE_STRICT);
    timer.payload = payload.bytes;
    timer.size = payload.size;
    lua_pushinteger(lua, (lua_Integer)ao_timer_set_at(here(lua), self(lua), timer));
    return 1;
}

static ao_timer_filter read_filter(lua_State *lua) {
    ao_timer_filter filter = {0};
    READ_SETTINGS(lua, 1, {"name", SETTING_TEXT, &filter.name}, {"group", SETTING_GROUP, &filter.group},
                  {"id", SETTING_KEY, &filter.id});
    /* To the core, 0 means any timer. */
    if (!filter.id && lua_istable(lua, 1) && lua_getfield(lua, 1, "id")) filter.id = UINT64_MAX;
    return filter;
}

static int timer_cancel(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)ao_timer_cancel_at(here(lua), self(lua), read_filter(lua)));
    return 1;
}

static int timer_count(lua_State *lua) {
    ao_node *node = node_to_read(lua, 2);
    lua_pushinteger(lua, (lua_Integer)ao_timer_count_at(here(lua), node, read_filter(lua)));
    return 1;
}

static int store_put(lua_State *lua) {
    const char *key = argument_text(lua, 1);
    const ao_text *value = wire_encode(lua, 2, WIRE_STRICT);
    ao_store_put_at(here(lua), self(lua), key, value->size ? value->bytes : NULL, value->size);
    return 0;
}

static int store_get(lua_State *lua) {
    size_t size;
    const char *key = argument_text(lua, 1), *value = ao_store_get(node_to_read(lua, 2), key, &size);
    wire_push_stored(lua, value, size);
    return 1;
}

static int store_next(lua_State *lua) {
    const char *key = lua_isnoneornil(lua, 1) ? NULL : argument_text(lua, 1);
    lua_pushstring(lua, ao_store_next(node_to_read(lua, 2), key));
    return 1;
}

static int commit(lua_State *lua) {
    ao_commit_at(here(lua), self(lua));
    return 0;
}

/* A string with the byte 0 in it is spelled out, since C would see only its start. */
static const char *whole_text(lua_State *lua, int index) {
    const char *text = lua_tostring(lua, index);
    if (strlen(text) == lua_rawlen(lua, index)) return text;
    return lua_pushstring(lua, wire_encode(lua, index, WIRE_STRICT)->bytes);
}

static int use_token(lua_State *lua, ao_token_verb verb) {
    const char *kind = argument_text(lua, 1);
    ao_token token = {0};
    lua_settop(lua, 3);
    if (lua_type(lua, 2) == LUA_TSTRING)
        token.text = whole_text(lua, 2);
    else
        token.id = (uint64_t)argument_integer(lua, 2);
    READ_SETTINGS(lua, 3, {"amount", SETTING_INTEGER, &token.amount}, {"payee", SETTING_ANY, NULL});
    if (lua_istable(lua, 3) && lua_getfield(lua, 3, "payee"))
        token.payee =
            lua_type(lua, -1) == LUA_TSTRING ? whole_text(lua, -1) : wire_encode(lua, -1, WIRE_STRICT)->bytes;
    ao_token_at(here(lua), self(lua), verb, kind, token);
    return 0;
}

static int token_issue(lua_State *lua) {
    return use_token(lua, AO_ISSUE);
}

static int token_apply(lua_State *lua) {
    return use_token(lua, AO_APPLY);
}

static int token_cancel(lua_State *lua) {
    return use_token(lua, AO_CANCEL);
}

static int effect(lua_State *lua) {
    lua_pushboolean(lua, ao_effect_at(here(lua), self(lua), argument_text(lua, 1)));
    return 1;
}

static int maybe(lua_State *lua) {
    lua_pushboolean(lua, ao_maybe_at(here(lua), self(lua), argument_text(lua, 1)));
    return 1;
}

static int choose_answer(lua_State *lua) {
    const char *name = argument_text(lua, 1);
    int64_t count = argument_integer(lua, 2);
    if (count < 1 || count > AO_MAX_CHOICES)
        mistake(lua, "a choice must have from 1 to %u answers", AO_MAX_CHOICES);
    lua_pushinteger(lua, ao_choose_at(here(lua), self(lua), name, (uint32_t)count));
    return 1;
}

static int start_node(lua_State *lua) {
    const char *name = argument_text(lua, 1);
    const ao_text *payload = wire_encode(lua, 2, WIRE_STRICT);
    ao_start_node_at(here(lua), self(lua), name, payload->bytes, payload->size);
    return 0;
}

static int stop_node(lua_State *lua) {
    ao_stop_node_at(here(lua), self(lua), lua_isnone(lua, 1) ? ao_name(self(lua)) : argument_text(lua, 1));
    return 0;
}

static int restart(lua_State *lua) {
    ao_restart_config config = {0};
    READ_SETTINGS(lua, 1, {"after_us", SETTING_INTEGER, &config.after_us},
                  {"version", SETTING_COUNT, &config.version});
    ao_restart_at(here(lua), self(lua), config);
    return 0;
}

static int last_start(lua_State *lua) {
    static const char *const causes[] = {
        [AO_STARTED] = "start", [AO_CRASHED] = "crash", [AO_RESTARTED] = "restart"};
    ao_start start = ao_last_start(node_to_read(lua, 1));
    lua_createtable(lua, 0, 4);
    lua_pushstring(lua, causes[start.cause]);
    lua_setfield(lua, -2, "cause");
    lua_pushinteger(lua, start.count);
    lua_setfield(lua, -2, "count");
    lua_pushinteger(lua, start.version);
    lua_setfield(lua, -2, "version");
    wire_push(lua, start.payload, start.size);
    lua_setfield(lua, -2, "payload");
    return 1;
}

static int random_below(lua_State *lua) {
    const char *stream = argument_text(lua, 1);
    int64_t bound = argument_integer(lua, 2);
    if (bound < 0) mistake(lua, "the bound of ao.random must not be negative");
    lua_pushinteger(lua, (lua_Integer)ao_random_at(here(lua), self(lua), stream, (uint64_t)bound));
    return 1;
}

static int random_open(lua_State *lua) {
    const char *stream = argument_text(lua, 1);
    ao_random_open_at(here(lua), self(lua), stream, argument_key(lua, 2));
    return 0;
}

enum { READING = IN_HANDLER | IN_CHECK | IN_TEST };

const api_function handler_functions[] = {{"send", send_message, IN_HANDLER},
                                          {"timer_set", timer_set, IN_HANDLER},
                                          {"timer_cancel", timer_cancel, IN_HANDLER},
                                          {"timer_count", timer_count, READING},
                                          {"store_put", store_put, IN_HANDLER},
                                          {"store_get", store_get, READING},
                                          {"store_next", store_next, READING},
                                          {"commit", commit, IN_HANDLER},
                                          {"token_issue", token_issue, IN_HANDLER},
                                          {"token_apply", token_apply, IN_HANDLER},
                                          {"token_cancel", token_cancel, IN_HANDLER},
                                          {"effect", effect, IN_HANDLER},
                                          {"maybe", maybe, IN_HANDLER},
                                          {"choose", choose_answer, IN_HANDLER},
                                          {"start_node", start_node, IN_HANDLER},
                                          {"stop_node", stop_node, IN_HANDLER},
                                          {"restart", restart, IN_HANDLER},
                                          {"last_start", last_start, READING},
                                          {"random", random_below, IN_HANDLER | IN_WORKLOAD},
                                          {"random_open", random_open, IN_HANDLER | IN_WORKLOAD},
                                          {0}};
