/* The functions that declare links, the contract, commands and checks, and that read options. */
#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"

/* ao.AFTER_HEAL. The core's own is so large that a JavaScript number would round what is added to it. */
#define AFTER_HEAL ((int64_t)1 << 52)

static JSValue add_link(js_state *js, JSValue *argument) {
    ao_link_config config = {0};
    READ_JS_SETTINGS(js, argument[0], {"from", AS_NAMES, &config.from}, {"to", AS_NAMES, &config.to},
                     {"type", AS_NAMES, &config.type}, {"bothWays", AS_BOOLEAN, &config.both_ways},
                     {"allow", AS_ALLOW, &config.allow}, {"ordered", AS_BOOLEAN, &config.ordered},
                     {"causal", AS_BOOLEAN, &config.causal}, {"latencyUs", AS_TIME, &config.latency_us},
                     {"maxDelayUs", AS_TIME, &config.max_delay_us});
    if (declaring(js)) ao_link_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

static JSValue contract(js_state *js, JSValue *argument) {
    ao_contract_config config = {0};
    READ_JS_SETTINGS(
        js, argument[0], {"allow", AS_ALLOW, &config.allow}, {"horizonUs", AS_TIME, &config.horizon_us},
        {"settleUs", AS_TIME, &config.settle_us}, {"maxDrops", AS_BUDGET, &config.max_drops},
        {"maxCrashes", AS_BUDGET, &config.max_crashes}, {"maxDelayUs", AS_TIME, &config.max_delay_us},
        {"maxOutageUs", AS_TIME, &config.max_outage_us}, {"maxEvents", AS_BUDGET, &config.max_events},
        {"maxSkewUs", AS_TIME, &config.max_skew_us},
        {"maxDriftPercent", AS_BOUND, &config.max_drift_percent});
    if (declaring(js)) ao_contract_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

const char *js_command_arguments(js_state *js, JSValue arguments) {
    const char *json = is_absent(arguments) ? "{}" : js_encode(js, arguments, NULL);
    if (*json != '{' || strstr(json, "{\"$\":"))
        js_mistake(js, "a command's arguments must be an object that plain JSON can hold, not %.200s", json);
    return json;
}

static int64_t core_time(int64_t at_us) {
    return at_us >= AFTER_HEAL && at_us < 2 * AFTER_HEAL ? at_us - AFTER_HEAL + AO_AFTER_HEAL : at_us;
}

static JSValue command(js_state *js, JSValue *argument) {
    const char *node = js_text(js, argument[0], NULL), *type = js_text(js, argument[1], NULL);
    int64_t at_us = js_integer(js, argument[2], NULL);
    ao_window window = {at_us, at_us};
    READ_JS_SETTINGS(js, argument[4], {"earliestUs", AS_INTEGER, &window.earliest_us},
                     {"latestUs", AS_INTEGER, &window.latest_us});
    if (!declaring(js)) return JS_UNDEFINED;
    const char *json = js_command_arguments(js, argument[3]);
    if (is_absent(argument[4]))
        ao_command_at(js_here(js), declaring(js), node, type, core_time(at_us), "%s", json);
    else
        ao_command_within_at(js_here(js), declaring(js), node, type, core_time(at_us),
                             AO_WINDOW(core_time(window.earliest_us), core_time(window.latest_us)), "%s",
                             json);
    return JS_UNDEFINED;
}

static JSValue store_fill(js_state *js, JSValue *argument) {
    size_t size;
    const char *node = js_text(js, argument[0], NULL), *key = js_text(js, argument[1], NULL),
               *value = js_encode(js, argument[2], &size);
    if (declaring(js))
        ao_store_fill_at(js_here(js), ao_find_at(js_here(js), node), key, size ? value : NULL, size);
    return JS_UNDEFINED;
}

static JSValue token_kind(js_state *js, JSValue *argument) {
    static const char *const places[] = {
        [AO_EXTERNAL] = "external", [AO_STORE] = "store", [AO_MEMORY] = "memory", NULL};
    ao_token_config config = {.kind = js_text(js, argument[0], NULL)};
    const char *where = places[AO_EXTERNAL];
    READ_JS_SETTINGS(
        js, argument[1], {"where", AS_TEXT, &where}, {"atMostOnce", AS_BOOLEAN, &config.at_most_once},
        {"replicas", AS_NAMES, &config.replicas}, {"issuedAtOnce", AS_BOOLEAN, &config.issued_at_once});
    config.where = (ao_where)js_choose(js, "place for a token called", where, places);
    if (declaring(js)) ao_token_kind_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

typedef struct check_call {
    JSValue function;
    bool result;
} check_call;

static void call_check(js_state *js, void *argument) {
    check_call *call = argument;
    call->result = js_answer(
        js, CALL_WITH(js, call->function, js_string(js, js->node ? js->node->name : NULL)), call->function);
}

static void after_step(ao_node *handle) {
    const js_callbacks *check = ao_user();
    for (js_node *node = check->world->nodes; node; node = node->next)
        if (node->handle == handle && check->check < node->after_steps.size / sizeof(JSValue))
            js_run(&node->state, IN_CHECK, call_check,
                   &(check_call){((const JSValue *)node->after_steps.bytes)[check->check], false});
}

static bool run_world_check(const js_callbacks *check, JSValue function) {
    check_call call = {function, false};
    js_world_run_outside_nodes(check->world, IN_CHECK, call_check, &call);
    return call.result;
}

static void at_end(ao_world *world) {
    (void)world;
    const js_callbacks *check = ao_user();
    run_world_check(check, check->first);
}

static bool goal(ao_world *world) {
    (void)world;
    const js_callbacks *check = ao_user();
    return run_world_check(check, check->second);
}

static JSValue add_check(js_state *js, JSValue *argument) {
    ao_check_config config = {0};
    JSValue each_step = JS_UNDEFINED, last = JS_UNDEFINED, wanted = JS_UNDEFINED;
    READ_JS_SETTINGS(js, argument[0], {"name", AS_TEXT, &config.name}, {"nodes", AS_NAMES, &config.nodes},
                     {"afterStep", AS_FUNCTION, &each_step}, {"atEnd", AS_FUNCTION, &last},
                     {"goal", AS_FUNCTION, &wanted});
    if (js->node) {
        js_keep(js, each_step);
        ao_text_add_bytes(&js->node->after_steps, &each_step, sizeof each_step);
        return JS_UNDEFINED;
    }
    js_callbacks *check = config.user = js_world_keep(js, last, wanted);
    check->check = js->world->checks++;
    config.after_step = is_absent(each_step) ? NULL : after_step;
    config.at_end = is_absent(last) ? NULL : at_end;
    config.goal = is_absent(wanted) ? NULL : goal;
    ao_check_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

static JSValue agree(js_state *js, JSValue *argument) {
    const char *property = js_text(js, argument[0], NULL), *paths = js_names(js, argument[1], NULL);
    if (declaring(js)) ao_agree_at(js_here(js), declaring(js), property, paths);
    return JS_UNDEFINED;
}

static JSValue sometimes(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    if (declaring(js)) ao_sometimes_at(js_here(js), declaring(js), name);
    return JS_UNDEFINED;
}

static JSValue option_text(js_state *js, JSValue *argument) {
    return js_string(js, ao_option_text_at(js_here(js), js_text(js, argument[0], NULL)));
}

static JSValue option_int(js_state *js, JSValue *argument) {
    return js_number(js, ao_option_int_at(js_here(js), js_text(js, argument[0], NULL)));
}

static JSValue option_has(js_state *js, JSValue *argument) {
    const char *key = js_text(js, argument[0], NULL), *choice = js_text(js, argument[1], NULL);
    return js_boolean(js, ao_option_has_at(js_here(js), key, choice));
}

const js_function js_setup_functions[] = {{"link", add_link, IN_SETUP},
                                          {"contract", contract, IN_SETUP},
                                          {"command", command, IN_SETUP | IN_WORKLOAD},
                                          {"storeFill", store_fill, IN_SETUP},
                                          {"tokenKind", token_kind, IN_SETUP},
                                          {"check", add_check, IN_SETUP},
                                          {"agree", agree, IN_SETUP},
                                          {"sometimes", sometimes, IN_SETUP},
                                          {"optionText", option_text, IN_WORLD},
                                          {"optionInt", option_int, IN_WORLD},
                                          {"optionHas", option_has, IN_WORLD},
                                          {0}};
