/* `test`: runs the functions in the model's `tests`, each from a fresh state, in the order of their names. */
#include "lua/repeatable/keys.h"
#include "lua/runtime/model.h"
#include "lua/runtime/subcommands.h"

typedef struct suite {
    state state;
    ao_text *names;
    int tests; /* a reference in the registry */
    const char *running;
} suite;

static void read_tests(lua_State *lua, void *argument) {
    suite *suite = argument;
    model_push(lua);
    int tests = lua_gettop(lua) + 1, count = lua_getfield(lua, -1, "tests") ? keys_push(lua, tests) : 0;
    if (!count)
        mistake(lua, "the model has no tests; add some, as in: tests = {pays_once = function() ... end}");
    for (int key = tests + 1; key <= tests + count; key++, lua_pop(lua, 1)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, tests) != LUA_TFUNCTION || lua_type(lua, key) != LUA_TSTRING)
            mistake(lua, "\"tests\" must hold functions, each under its name");
        pointers_add(suite->names, ao_intern(lua_tostring(lua, key)));
    }
    lua_settop(lua, tests);
    suite->tests = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void call_test(lua_State *lua, void *argument) {
    const suite *suite = argument;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, suite->tests);
    lua_getfield(lua, -1, suite->running);
    state_call(lua, 0, 0);
}

static const ending *list_tests(void *user, ao_text *names) {
    suite *suite = user;
    suite->names = names;
    if (!state_try(&suite->state, IN_FILE, read_tests, suite)) return &suite->state.ending;
    state_save(&suite->state);
    return NULL;
}

static const ending *run_test(void *user, const char *name) {
    suite *suite = user;
    suite->running = name;
    state_restore(&suite->state);
    return state_try(&suite->state, IN_TEST, call_test, suite) ? NULL : &suite->state.ending;
}

bool test_main(ao_invocation *invocation) {
    suite suite = {0};
    state_open(&suite.state);
    bool passed = test_run_all(invocation, &(test_runner){list_tests, run_test, &suite});
    state_close(&suite.state);
    return passed;
}
