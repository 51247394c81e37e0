/* The functions for histories. */
#include "anyorder/history.h"

#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"

static ao_value read_value(js_state *js, JSValue value) {
    int64_t whole;
    if (is_absent(value)) return AO_NIL;
    if (JS_IsBool(value)) return AO_BOOLEAN(JS_VALUE_GET_BOOL(value));
    if (js_is_integer(value, &whole)) return AO_NUMBER(whole);
    return (ao_value){AO_VALUE_LITERAL, .bytes = js_canonical(js, value)};
}

static JSValue make_value(js_state *js, const ao_value *value) {
    if (value->kind == AO_VALUE_BOOLEAN) return js_boolean(js, value->number);
    return value->kind == AO_VALUE_NUMBER ? js_number(js, value->number)
                                          : js_decode(js, value->bytes, value->size);
}

typedef struct step_call {
    JSValue function;
    ao_value *state, result;
    const ao_operation *operation;
} step_call;

/* What is held is gone by the time that the harness copies it. */
static ao_value keep_value(js_state *js, JSValue given, ao_text *bytes) {
    ao_value value = read_value(js, given);
    if (!value.bytes) return value;
    ao_text_clear(bytes);
    ao_text_add(bytes, value.bytes);
    value.bytes = bytes->bytes;
    return value;
}

static void call_step(js_state *js, void *argument) {
    static ao_text state, result;
    step_call *call = argument;
    JSValue given[2 + AO_MAX_ARGUMENTS] = {make_value(js, call->state), js_string(js, call->operation->name)};
    for (int at = 0; at < AO_MAX_ARGUMENTS; at++)
        given[2 + at] = make_value(js, &call->operation->arguments[at]);
    JSValue pair = js_call(js, call->function, COUNT_OF(given), given);
    if (JS_IsArray(js->context, pair) != true)
        js_mistake_at(js, js_site_of_function(js, call->function),
                      "a history's step must return [state, result]");
    *call->state = keep_value(js, js_item(js, pair, 0), &state);
    call->result = keep_value(js, js_item(js, pair, 1), &result);
}

static ao_value step(ao_value *state, const ao_operation *operation) {
    const js_callbacks *kept = ao_user();
    step_call call = {.function = kept->first, .state = state, .operation = operation};
    js_world_run_outside_nodes(kept->world, IN_CHECK, call_step, &call);
    return call.result;
}

static JSValue declare(js_state *js, JSValue *argument) {
    ao_history_config config = {.name = ao_intern(js_text(js, argument[0], NULL))};
    JSValue own_step = JS_UNDEFINED, initial = JS_UNDEFINED;
    READ_JS_SETTINGS(js, argument[1], {"specification", AS_TEXT, &config.specification},
                     {"step", AS_FUNCTION, &own_step}, {"initial", AS_ANY, &initial},
                     {"maxSteps", AS_COUNT, &config.max_steps});
    if (!declaring(js)) return JS_UNDEFINED;
    config.step = is_absent(own_step) ? NULL : step;
    config.user = js_world_keep(js, own_step, JS_UNDEFINED);
    config.initial = read_value(js, initial);
    ao_history_at(js_here(js), declaring(js), config);
    return JS_UNDEFINED;
}

static JSValue begin(js_state *js, JSValue *argument) {
    enum { FIRST_ARGUMENT = 3 };
    const char *history = js_text(js, argument[0], NULL);
    ao_operation operation = {.name = js_text(js, argument[2], NULL), .key = read_value(js, argument[1])};
    if (!JS_IsUndefined(argument[FIRST_ARGUMENT + AO_MAX_ARGUMENTS]))
        js_mistake(js, "an operation takes at most %d arguments; put the rest in an object",
                   AO_MAX_ARGUMENTS);
    for (int at = 0; at < AO_MAX_ARGUMENTS; at++)
        operation.arguments[at] = read_value(js, argument[FIRST_ARGUMENT + at]);
    return js_number(js, (int64_t)ao_history_begin_at(js_here(js), own_node(js), history, operation));
}

static JSValue end(js_state *js, JSValue *argument) {
    static ao_text members;
    uint64_t id = (uint64_t)js_integer(js, argument[0], NULL);
    ao_value result = read_value(js, argument[1]);
    JSValue list = JS_IsObject(argument[1]) ? CALL_HOOK(js, "membersOf", argument[1]) : JS_UNDEFINED;
    if (!is_absent(list)) {
        ao_text_clear(&members);
        result.count = js_length(js, list, NULL);
        for (uint32_t at = 0; at < result.count; at++) {
            ao_value member = read_value(js, js_item(js, list, at));
            ao_text_add_bytes(&members, &member, sizeof member);
        }
        result.members = (const ao_value *)members.bytes;
    }
    ao_history_end_at(js_here(js), own_node(js), id, result);
    return JS_UNDEFINED;
}

static JSValue refuse(js_state *js, JSValue *argument) {
    ao_history_refuse_at(js_here(js), own_node(js), (uint64_t)js_integer(js, argument[0], NULL));
    return JS_UNDEFINED;
}

const js_function js_history_functions[] = {{"history", declare, IN_SETUP},
                                            {"historyBegin", begin, IN_HANDLER},
                                            {"historyEnd", end, IN_HANDLER},
                                            {"historyRefuse", refuse, IN_HANDLER},
                                            {0}};
