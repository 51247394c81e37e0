/* `test`: runs the functions in the model's `tests`, each from a fresh state, in the order of their names. */
#include "arguments.h"
#include "keys.h"
#include "model.h"
#include "script.h"
#include "subcommands.h"

typedef struct suite {
    invocation *invocation;
    buffer names; /* interned, and ending with NULL */
    int tests;    /* a reference in the registry */
    const char *running;
} suite;

static void list_tests(lua_State *lua, void *argument) {
    suite *suite = argument;
    model_push(lua);
    int tests = lua_gettop(lua) + 1, count = lua_getfield(lua, -1, "tests") ? keys_push(lua, tests) : 0;
    if (!count)
        mistake(lua, "the model has no tests; add some, as in: tests = {pays_once = function() ... end}");
    for (int key = tests + 1; key <= tests + count; key++, lua_pop(lua, 1)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, tests) != LUA_TFUNCTION || lua_type(lua, key) != LUA_TSTRING)
            mistake(lua, "\"tests\" must hold functions, each under its name");
        buffer_add(&suite->names, &(const char *){ao_intern(lua_tostring(lua, key))}, sizeof(const char *));
    }
    buffer_add(&suite->names, &(const char *){NULL}, sizeof(const char *));
    for (char **wanted = suite->invocation->operands; *wanted; wanted++)
        choose(lua, "test", *wanted, (const char *const *)suite->names.bytes);
    lua_settop(lua, tests);
    suite->tests = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void call_test(lua_State *lua, void *argument) {
    const suite *suite = argument;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, suite->tests);
    lua_getfield(lua, -1, suite->running);
    state_call(lua, 0, 0);
}

static bool run_test(suite *suite, state *state, const char *name) {
    suite->running = name;
    state_restore(state);
    bool passed = state_try(state, IN_TEST, call_test, suite);
    buffer report = {0};
    if (!passed) model_add_ending(&report, &state->ending);
    scripts_close();
    fprintf(suite->invocation->stream, "%s  %s\n", passed ? "PASS" : "FAIL", name);
    if (!passed) fprintf(suite->invocation->stream, "%s\n\n", report.bytes);
    fflush(suite->invocation->stream);
    if (!passed)
        json_array_append_new(json_object_get(suite->invocation->answer, "failures"),
                              json_pack("{s:s, s:o, s:o}", "kind", "test", "property", json_of_text(name),
                                        "message", json_of_text(report.bytes)));
    buffer_free(&report);
    return passed;
}

static int run_tests(suite *suite, state *state) {
    invocation *invocation = suite->invocation;
    const char *const *names = *invocation->operands ? (const char *const *)invocation->operands
                                                     : (const char *const *)suite->names.bytes;
    int count = 0, failed = 0;
    for (; names[count]; count++) failed += !run_test(suite, state, names[count]);
    fprintf(invocation->stream, "\n%d of %d tests passed\n", count - failed, count);
    json_object_set_new(invocation->answer, "runs", json_integer(count));
    return failed > 0;
}

int test_main(invocation *invocation) {
    suite suite = {.invocation = invocation};
    state state = {0};
    state_open(&state);
    bool is_listed = state_try(&state, IN_FILE, list_tests, &suite);
    state_save(&state);
    if (!is_listed) model_add_ending(&invocation->problem, &state.ending);
    int status = is_listed ? run_tests(&suite, &state) : 2;
    state_close(&state);
    buffer_free(&suite.names);
    return status;
}
