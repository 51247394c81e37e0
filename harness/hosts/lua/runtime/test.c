/* `test`: runs the functions in the model's `tests`, each from a fresh state, in the order of their names. */
#include "lua/api/modules.h"
#include "lua/repeatable/keys.h"
#include "lua/runtime/c_modules.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/model.h"
#include "lua/runtime/subcommands.h"

typedef struct suite {
    state state;
    ao_text *listed;
    int tests; /* a reference in the registry */
    const char *running;
} suite;

/* A test is a function, or a table that also says how it fails. */
static test read_test(lua_State *lua, int key) {
    if (lua_type(lua, key) != LUA_TSTRING || (!lua_isfunction(lua, -1) && !lua_istable(lua, -1)))
        mistake(lua, "\"tests\" must hold functions, each under its name");
    test test = {.name = ao_intern(lua_tostring(lua, key))};
    if (lua_isfunction(lua, -1)) return test;
    int function = 0;
    READ_SETTINGS(lua, -1, {"run", SETTING_FUNCTION, &function}, {"fails", SETTING_TEXT, &test.fails});
    if (!function || (test.fails && !*test.fails))
        mistake(lua,
                "the test \"%s\" must be a function, or else as in: {fails = \"token applied twice\", run = "
                "function() ... end}",
                test.name);
    return test;
}

static void read_tests(lua_State *lua, void *argument) {
    suite *suite = argument;
    model_push(lua);
    int tests = lua_gettop(lua) + 1, count = lua_getfield(lua, -1, "tests") ? keys_push(lua, tests) : 0;
    if (!count)
        mistake(lua, "the model has no tests; add some, as in: tests = {pays_once = function() ... end}");
    for (int key = tests + 1; key <= tests + count; key++, lua_pop(lua, 1)) {
        lua_pushvalue(lua, key);
        lua_rawget(lua, tests);
        test read = read_test(lua, key);
        ao_text_add_bytes(suite->listed, &read, sizeof read);
    }
    lua_settop(lua, tests);
    suite->tests = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void call_test(lua_State *lua, void *argument) {
    const suite *suite = argument;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, suite->tests);
    if (lua_getfield(lua, -1, suite->running) == LUA_TTABLE) lua_getfield(lua, -1, "run");
    state_call(lua, 0, 0);
}

static const ending *list_tests(void *user, ao_text *listed) {
    suite *suite = user;
    suite->listed = listed;
    state_open(&suite->state);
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

static bool has_key(lua_State *lua, int table, const char *key) {
    lua_pushstring(lua, key);
    return lua_rawget(lua, table) != LUA_TNIL;
}

static void look_for_tests(lua_State *lua, void *found) {
    open_environment(lua);
    chunk_load(lua, source_model_file());
    state_call(lua, 0, 1);
    int model = lua_gettop(lua);
    *(bool *)found =
        lua_istable(lua, model) && has_key(lua, model, "tests") &&
        (has_key(lua, model, "name") || has_key(lua, model, "setup") || has_key(lua, model, "scenarios"));
}

static bool mentions(const ao_text *content, const char *word) {
    return memmem(content->bytes, content->size, word, strlen(word));
}

/* Business files lie among the models, and need not load by themselves. But a broken model must not pass for
 * one of them: it is loaded all the same, which reports its mistake. */
static bool has_tests(const char *path, ao_text *warning) {
    const ao_text *content = source_read(path);
    if (!content) return true;
    if (!mentions(content, "tests")) return false;
    bool found = false, uses_api = mentions(content, "\"anyorder") || mentions(content, "'anyorder");
    state probe = {0};
    source_set_model_file(path);
    the_c_modules = ANY_C_MODULE;
    state_open(&probe);
    bool loads = state_try(&probe, IN_FILE, look_for_tests, &found);
    if (!loads && !uses_api) {
        ao_text_format(warning, "%s is passed over, as it does not load: ", path);
        ending_describe(warning, &probe.ending);
    }
    state_close(&probe);
    return loads ? found : uses_api;
}

static suite the_suite;
const test_runner lua_test_runner = {has_tests, list_tests, run_test, &the_suite};
