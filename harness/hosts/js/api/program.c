/* The functions that add programs and files to a world, and that read a machine's files. */
#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"
#include "kit/source.h"

#include <anyorder/program.h>

static const char *word_of(js_state *js, JSValue value, const char *setting) {
    return JS_IsNumber(value) ? hold_text(js, value, NULL) : js_text(js, value, setting);
}

/* Both lists are valid until the next call. */
static const char *const *read_arguments(js_state *js, JSValue given) {
    static ao_text list;
    ao_text_clear(&list);
    for (uint32_t at = 0; !is_absent(given) && at < js_length(js, given, "arguments"); at++)
        pointers_add(&list, ao_intern(word_of(js, js_item(js, given, at), "arguments")));
    pointers_add(&list, NULL);
    return (const char *const *)list.bytes;
}

static const char *const *read_environment(js_state *js, JSValue given) {
    static ao_text list, line;
    ao_text_clear(&list);
    JSValue names = js_keys(js, given);
    for (uint32_t at = 0; at < js_length(js, names, NULL); at++) {
        const char *name = js_text(js, js_item(js, names, at), "environment");
        ao_text_clear(&line);
        ao_text_format(&line, "%s=%s", name, word_of(js, js_member(js, given, name), name));
        pointers_add(&list, ao_intern(line.bytes));
    }
    pointers_add(&list, NULL);
    return (const char *const *)list.bytes;
}

static JSValue add_program(js_state *js, JSValue *argument) {
    static const char *const rules[] = {[AO_EXIT_0_STOPS] = "stopIf0",
                                        [AO_EXIT_FAILS] = "fail",
                                        [AO_EXIT_RESTARTS] = "restart",
                                        [AO_EXIT_STOPS] = "stop",
                                        NULL};
    const char *rule = rules[AO_EXIT_0_STOPS];
    JSValue environment = JS_UNDEFINED;
    ao_program_config config = {.name = js_text(js, argument[0], NULL),
                                .path = source_resolve(js_text(js, argument[1], NULL))};
    READ_JS_SETTINGS(js, argument[3], {"allow", AS_ALLOW, &config.allow}, {"onExit", AS_TEXT, &rule},
                     {"tolerate", AS_NAMES, &config.tolerate}, {"mayFork", AS_BOOLEAN, &config.may_fork},
                     {"stopped", AS_BOOLEAN, &config.stopped}, {"environment", AS_ANY, &environment});
    config.on_exit = (ao_on_exit)js_choose(js, "rule for an exit called", rule, rules);
    config.arguments = read_arguments(js, argument[2]);
    config.environment = read_environment(js, environment);
    if (declaring(js)) ao_add_program_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

static ao_node *node_named(js_state *js, JSValue name) {
    return ao_find_at(js_here(js), js_text(js, name, NULL));
}

static JSValue add_file(js_state *js, JSValue *argument) {
    size_t size;
    const char *path = js_text(js, argument[1], NULL), *bytes = js_bytes(js, argument[2], &size);
    if (declaring(js)) ao_add_file_at(js_here(js), node_named(js, argument[0]), path, bytes, size);
    return JS_UNDEFINED;
}

static JSValue add_copy(js_state *js, JSValue *argument) {
    const char *path = js_text(js, argument[1], NULL),
               *real_path = source_resolve(js_text(js, argument[2], NULL));
    if (declaring(js)) ao_add_copy_at(js_here(js), node_named(js, argument[0]), path, real_path);
    return JS_UNDEFINED;
}

static JSValue machine_file(js_state *js, JSValue *argument) {
    size_t size;
    const char *bytes = ao_machine_file(node_named(js, argument[0]), js_text(js, argument[1], NULL), &size);
    return bytes ? js_byte_array(js, bytes, size) : JS_UNDEFINED;
}

static JSValue machine_folder(js_state *js, JSValue *argument) {
    ao_node *node = node_named(js, argument[0]);
    const char *folder = js_text(js, argument[1], NULL), *name;
    JSValue list = js_list(js);
    for (size_t at = 0; (name = ao_machine_entry(node, folder, at)); at++)
        js_put_item(js, list, at, js_string(js, name));
    return list;
}

typedef struct naming {
    JSValue namer;
    const ao_write *write;
    const char *name;
} naming;

static void call_namer(js_state *js, void *argument) {
    naming *self = argument;
    const ao_write *write = self->write;
    JSValue name =
        CALL_WITH(js, self->namer, js_byte_array(js, write->bytes, write->size), js_string(js, write->from),
                  js_string(js, write->to), js_number(js, write->from_port), js_number(js, write->to_port));
    if (JS_ToBool(js->context, name)) self->name = ao_intern(word_of(js, name, "the name of a write"));
}

static const char *name_write(const ao_write *write, void *user) {
    const js_callbacks *kept = user;
    naming self = {kept->first, write, NULL};
    js_world_run_outside_nodes(kept->world, IN_CHECK, call_namer, &self);
    return self.name;
}

static JSValue name_writes(js_state *js, JSValue *argument) {
    JSValue namer = js_function_value(js, argument[0], NULL);
    if (declaring(js)) ao_name_writes(declaring(js), name_write, js_world_keep(js, namer, JS_UNDEFINED));
    return JS_UNDEFINED;
}

const js_function js_program_functions[] = {{"addProgram", add_program, IN_SETUP},
                                            {"addFile", add_file, IN_SETUP},
                                            {"addCopy", add_copy, IN_SETUP},
                                            {"nameWrites", name_writes, IN_SETUP},
                                            {"machineFile", machine_file, IN_RUN},
                                            {"machineFolder", machine_folder, IN_RUN},
                                            {0}};
