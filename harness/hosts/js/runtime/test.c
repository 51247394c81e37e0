/* `test`: runs the functions in the model's `tests`, each from a fresh state, in the order that they stand.
 */
#include "js/api/arguments.h"
#include "js/load/marks.h"
#include "js/runtime/model.h"

typedef struct suite {
    js_state state;
    ao_text *listed;
    JSValue tests;
    const char *running;
} suite;

static void read_tests(js_state *js, void *argument) {
    suite *suite = argument;
    suite->tests = js_keep(js, js_member(js, js_model_run_file(js), "tests"));
    JSValue names = js_keys(js, suite->tests);
    uint32_t count = js_length(js, names, NULL);
    if (!count) js_mistake(js, "the model has no tests; add some, as in: tests: {paysOnce() { ... }}");
    for (uint32_t at = 0; at < count; at++) {
        test read = {.name = ao_intern(js_text(js, js_item(js, names, at), "tests"))};
        JSValue given = js_member(js, suite->tests, read.name);
        if (JS_IsObject(given) && !JS_IsFunction(js->context, given)) {
            JSValue settings = given;
            READ_JS_SETTINGS(js, settings, {"run", AS_FUNCTION, &given}, {"fails", AS_TEXT, &read.fails});
        }
        if (!JS_IsFunction(js->context, given) || (read.fails && !*read.fails))
            js_mistake(js,
                       "the test \"%s\" must be a function, or else as in: {fails: \"token applied twice\", "
                       "run() { ... }}",
                       read.name);
        ao_text_add_bytes(suite->listed, &read, sizeof read);
    }
}

static void call_test(js_state *js, void *argument) {
    const suite *suite = argument;
    JSValue given = js_member(js, suite->tests, suite->running);
    js_call_to_end(js, JS_IsFunction(js->context, given) ? given : js_member(js, given, "run"), 0, NULL);
}

static const ending *list_tests(void *user, ao_text *listed) {
    suite *suite = user;
    suite->listed = listed;
    units_keep_text(); /* for script.call() */
    js_open(&suite->state);
    if (!js_try(&suite->state, IN_FILE, read_tests, suite)) return &suite->state.ending;
    js_save(&suite->state);
    return NULL;
}

static const ending *run_test(void *user, const char *name) {
    suite *suite = user;
    suite->running = name;
    js_restore(&suite->state);
    return js_try(&suite->state, IN_TEST, call_test, suite) ? NULL : &suite->state.ending;
}

/* Packages and the application's own files lie among the models. Only a model has all of these words. */
static bool has_tests(const char *path, ao_text *warning) {
    (void)warning;
    if (is_package(path) || strstr(path, ".d.ts")) return false;
    const ao_text *content = source_read(path);
    return !content || (strstr(content->bytes, "tests") && strstr(content->bytes, "export default") &&
                        (strstr(content->bytes, "\"anyorder") || strstr(content->bytes, "'anyorder")));
}

static suite the_suite;
const test_runner js_test_runner = {has_tests, list_tests, run_test, &the_suite};
