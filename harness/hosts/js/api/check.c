/* The functions that read a run and state its properties. */
#include "js/api/functions.h"
#include "js/load/marks.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"

static ao_node *reporter(js_state *js) {
    if (!js->node) js_mistake(js, "only a node can report a value: call this in a handler, or in afterStep");
    return own_node(js);
}

static bool is_running(const js_state *js) {
    return js->phase & (IN_RUN | IN_TEST) && ao_current_world();
}

static JSValue now(js_state *js, JSValue *argument) {
    (void)argument;
    return js_number(js, is_running(js) ? ao_now() : 0);
}

/* The node that is named, or else the running one, or else none. */
static const ao_node *clock_owner(js_state *js, JSValue name) {
    return is_absent(name) ? ao_self() : ao_find_at(js_here(js), js_text(js, name, NULL));
}

static JSValue wall_clock(js_state *js, JSValue *argument) {
    return js_number(js, is_running(js) ? ao_wall_clock(clock_owner(js, argument[0])) : AO_EPOCH_US);
}

static JSValue monotonic_clock(js_state *js, JSValue *argument) {
    return js_number(js, is_running(js) ? ao_monotonic_clock(clock_owner(js, argument[0])) : 0);
}

static void encode_fields(js_state *js, void *out) {
    ao_text_add(out, hold_text(js, js_encode_as(js, js_fields_of_node(js), ENCODING_DATA), NULL));
}

static JSValue read_state(js_state *js, JSValue *argument) {
    static ao_text encoded;
    js_node *node = js_world_find_node(js, js_text(js, argument[0], NULL));
    ao_text_clear(&encoded);
    if (ao_state(node->handle)) js_run(&node->state, IN_CHECK, encode_fields, &encoded);
    if (js->now.is_abandoned) js_abandon(js);
    return js_decode(js, encoded.bytes, encoded.size);
}

/* As console.log() would print them. */
static const char *format_rest(js_state *js, JSValue *argument, int first) {
    int end = MAX_ARGUMENTS;
    while (end > first && JS_IsUndefined(argument[end - 1])) end--;
    return hold_text(js, js_call(js, js_member(js, js->hooks, "format"), end - first, argument + first),
                     NULL);
}

static JSValue assert_that(js_state *js, JSValue *argument) {
    const char *property = js_text(js, argument[1], "property");
    if (JS_IsObject(argument[0]) && (int)JS_PromiseState(js->context, argument[0]) >= 0)
        js_mistake(js, "the condition is a promise, which would always hold; await it");
    if (JS_ToBool(js->context, argument[0])) return JS_UNDEFINED;
    const char *message = JS_IsUndefined(argument[2]) ? "it does not hold" : format_rest(js, argument, 2);
    ao_fail_at(js_caller(js), property, "%s", message);
    return JS_UNDEFINED;
}

static JSValue monotone(js_state *js, JSValue *argument) {
    const char *property = js_text(js, argument[0], NULL);
    ao_monotone_value value = {.value = js_integer(js, argument[1], NULL)};
    READ_JS_SETTINGS(js, argument[2], {"key", AS_KEY, &value.key}, {"falling", AS_BOOLEAN, &value.falling},
                     {"stored", AS_BOOLEAN, &value.stored});
    ao_monotone_at(js_here(js), reporter(js), property, value);
    return JS_UNDEFINED;
}

static JSValue report(js_state *js, JSValue *argument) {
    const char *property = js_text(js, argument[0], NULL);
    ao_report_value value = {.key = js_key(js, argument[1], NULL)};
    if (!js_is_integer(argument[2], &value.value))
        value.value = 0, value.text = js_canonical(js, argument[2]);
    ao_report_at(js_here(js), reporter(js), property, value);
    return JS_UNDEFINED;
}

static JSValue reached(js_state *js, JSValue *argument) {
    ao_reached_at(js_here(js), js_text(js, argument[0], NULL));
    return JS_UNDEFINED;
}

static JSValue outcome(js_state *js, JSValue *argument) {
    ao_outcome(js_text(js, argument[0], NULL));
    return JS_UNDEFINED;
}

static JSValue feature(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    ao_feature(name, js_key(js, argument[1], NULL));
    return JS_UNDEFINED;
}

static JSValue mistake(js_state *js, JSValue *argument) {
    js_mistake(js, "%s", format_rest(js, argument, 0));
}

static JSValue library(js_state *js, JSValue *argument) {
    (void)argument;
    const char *file = js_innermost_site(js_stack(js)).file;
    if (file) pass_over(file);
    return JS_UNDEFINED;
}

const js_function js_check_functions[] = {{"now", now, ANYWHERE},
                                          {"wallClock", wall_clock, ANYWHERE},
                                          {"monotonicClock", monotonic_clock, ANYWHERE},
                                          {"state", read_state, IN_CHECK | IN_TEST},
                                          {"assert", assert_that, IN_WORLD},
                                          {"monotone", monotone, IN_RUN},
                                          {"report", report, IN_RUN},
                                          {"reached", reached, IN_RUN},
                                          {"outcome", outcome, IN_RUN},
                                          {"feature", feature, IN_RUN},
                                          {"mistake", mistake, ANYWHERE},
                                          {"library", library, ANYWHERE},
                                          {0}};
