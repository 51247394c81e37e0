/* Reads a model's name, options and scenarios from the object that its file exports. */
#include "js/runtime/model.h"

#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/words.h"
#include "js/runtime/world.h"

#include <anyorder/interpreter.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

enum { MAX_MEMORY_MB = 2000 };

static ao_model model;

JSValue js_run_unit(js_state *js, const unit *unit) {
    JSValue code = JS_ReadObject(js->context, (const uint8_t *)unit->bytecode.bytes, unit->bytecode.size,
                                 JS_READ_OBJ_BYTECODE);
    return hold(js, JS_IsException(code) ? code : JS_EvalFunction(js->context, code));
}

JSValue js_call_to_end(js_state *js, JSValue function, int count, JSValue *arguments) {
    JSValue result = js_call(js, function, count, arguments);
    js_finish_jobs(js);
    if (JS_PromiseState(js->context, result) == JS_PROMISE_PENDING)
        js_mistake_at(
            js, js_site_of_function(js, function),
            "this function waits for something that never comes; only handlers can wait for time or "
            "for messages");
    return result;
}

static JSValue new_host(js_state *js) {
    static const js_function *const public[] = {
        js_node_functions,    js_setup_functions,   js_handler_functions,  js_check_functions,
        js_history_functions, js_program_functions, js_database_functions, NULL};
    static const js_function *const private[] = {js_host_functions, js_byte_functions, js_socket_functions,
                                                 js_script_functions, NULL};
    JSValue host = js_object(js), api = js_object(js);
    for (size_t at = 0; public[at]; at++) js_add_functions(js, api, public[at]);
    for (size_t at = 0; private[at]; at++) js_add_functions(js, host, private[at]);
    js_put(js, host, "api", api);
    return host;
}

JSValue js_model_run_file(js_state *js) {
    static ao_text problem;
    ao_text_clear(&problem);
    const unit *bundle = unit_of_module(model.file, NULL, &problem);
    if (!bundle) {
        ao_text_add(ending_begin(&js->ending, AO_MISTAKE, NULL, (ao_site){0}), problem.bytes);
        js->ending.names_file = true;
        js_abandon(js);
    }
    JSValue module = js_object(js), hooks = js_object(js);
    js_put(js, module, "host", new_host(js));
    CALL_WITH(js, js_run_unit(js, unit_of_library("boot")), module, hooks);
    js->hooks = js_keep(js, hooks);
    js->module = js_keep(js, CALL_HOOK(js, "runBundle", js_run_unit(js, bundle)));
    JSValue exported = js_member(js, js->module, "exports"), chosen = js_member(js, exported, "default");
    if (!JS_IsObject(chosen) || JS_IsFunction(js->context, chosen))
        js_mistake(js, "the file must export its model, as in: export default {name: \"shop\", setup}");
    return chosen;
}

/* Reads each object in the list into an array, which ends with a zeroed item. */
static void *read_list(js_state *js, JSValue list, const char *name, size_t item_size,
                       void (*read_item)(js_state *js, JSValue object, void *item, int number)) {
    if (is_absent(list)) return NULL;
    uint32_t count = js_length(js, list, name);
    char *items = must_have(calloc((size_t)count + 1, item_size));
    for (uint32_t at = 0; at < count; at++) {
        JSValue object = js_item(js, list, at);
        if (is_absent(js_member(js, object, "name")))
            js_mistake(js,
                       "\"%s\" must be a list of objects that each have a name, as in: [{name: \"first\"}]",
                       name);
        read_item(js, object, items + at * item_size, (int)at + 1);
    }
    return items;
}

static void read_choice(js_state *js, JSValue object, void *item, int number) {
    (void)number;
    ao_choice *choice = item;
    READ_JS_SETTINGS(js, object, {"name", AS_TEXT, &choice->name}, {"summary", AS_TEXT, &choice->summary});
}

static void read_option(js_state *js, JSValue object, void *item, int number) {
    (void)number;
    ao_option *option = item;
    JSValue choices = JS_UNDEFINED;
    READ_JS_SETTINGS(js, object, {"name", AS_TEXT, &option->name}, {"summary", AS_TEXT, &option->summary},
                     {"fallback", AS_TEXT, &option->fallback}, {"choices", AS_ANY, &choices});
    option->choices = read_list(js, choices, "choices", sizeof(ao_choice), read_choice);
}

static void read_scenario(js_state *js, JSValue object, void *item, int number) {
    ao_scenario *scenario = item;
    JSValue setup, workload = JS_UNDEFINED;
    READ_JS_SETTINGS(js, object, {"name", AS_TEXT, &scenario->name}, {"summary", AS_TEXT, &scenario->summary},
                     {"setup", AS_FUNCTION, &setup}, {"workload", AS_FUNCTION, &workload});
    scenario->setup = js_world_set_up;
    scenario->workload = is_absent(workload) ? NULL : js_world_list_workload;
    scenario->user = memcpy(must_have(malloc(sizeof number)), &number, sizeof number);
}

static uint64_t hash_rules(js_state *js, JSValue files) {
    uint64_t sum = 0, hash;
    for (uint32_t at = 0; !is_absent(files) && at < js_length(js, files, "rulesFiles"); at++, sum += hash) {
        const char *path = source_resolve(js_text(js, js_item(js, files, at), "rulesFiles"));
        if (!source_hash_rules(path, &hash))
            js_mistake(js, "\"rulesFiles\" names %s, which cannot be read: %s", path, strerror(errno));
    }
    return sum;
}

static void read_model(js_state *js, void *unused) {
    (void)unused;
    static int no_scenario;
    static const ao_scenario only[] = {{.name = "default", .setup = js_world_set_up, .user = &no_scenario},
                                       {0}};
    JSValue files = JS_UNDEFINED, scenarios = JS_UNDEFINED, options = JS_UNDEFINED, later;
    js_limits limits = the_js_limits;
    READ_JS_SETTINGS(js, js_model_run_file(js), {"name", AS_TEXT, &model.name},
                     {"summary", AS_TEXT, &model.summary}, {"rules", AS_COUNT, &model.rules},
                     {"rulesFiles", AS_ANY, &files}, {"setup", AS_FUNCTION, &later},
                     {"scenarios", AS_ANY, &scenarios}, {"options", AS_ANY, &options},
                     {"tests", AS_ANY, &later}, {"maxMemoryMb", AS_INTEGER, &limits.memory_mb},
                     {"maxInstructions", AS_INTEGER, &limits.instructions});
    if (!model.name || !*model.name) js_mistake(js, "the model needs a name");
    if (limits.memory_mb < 1 || limits.memory_mb > MAX_MEMORY_MB)
        js_mistake(js, "\"maxMemoryMb\" must be from 1 to %d", MAX_MEMORY_MB);
    if (limits.instructions < 1) js_mistake(js, "\"maxInstructions\" must be above 0");
    the_js_limits = limits;
    model.rules_hash = hash_rules(js, files);
    model.options = read_list(js, options, "options", sizeof(ao_option), read_option);
    model.scenarios = read_list(js, scenarios, "scenarios", sizeof(ao_scenario), read_scenario);
    if (!model.scenarios || !model.scenarios->name) model.scenarios = only;
}

const ao_model *js_model_load(const char *path, ao_text *problem) {
    static const ao_interpreter interpreter = {
        .add_stack = js_add_running_stack, .translate = js_translate, .has_slow_steps = true};
    ao_set_interpreter(&interpreter);
    setenv("TZ", "UTC0", true); /* for Date */
    tzset();
    source_set_model_file(path);
    model.file = source_model_file();
    if (!source_read(path)) return ao_text_format(problem, "cannot read %s: %s", path, strerror(errno)), NULL;
    js_state reader = {0};
    js_open(&reader);
    bool loaded = js_try(&reader, IN_FILE, read_model, NULL);
    if (!loaded) ending_describe(problem, &reader.ending);
    js_close(&reader);
    return loaded ? &model : NULL;
}
