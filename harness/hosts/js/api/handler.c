/* The functions with which a handler acts: messages, timers, the store, tokens, choices, starts and random
 * streams. */
#include "js/api/functions.h"
#include "js/runtime/place.h"
#include "js/runtime/world.h"

/* The one that is named, or else the running one. */
static ao_node *node_to_read(js_state *js, JSValue name) {
    return own_node(js) && is_absent(name) ? own_node(js)
                                           : js_world_find_node(js, js_text(js, name, NULL))->handle;
}

static JSValue send_message(js_state *js, JSValue *argument) {
    size_t size;
    const char *to = ao_intern(js_text(js, argument[0], NULL)),
               *type = ao_intern(js_text(js, argument[1], NULL)),
               *payload = js_encode(js, argument[2], &size);
    ao_send_at(js_here(js), own_node(js), to, type, payload, size);
    return JS_UNDEFINED;
}

static JSValue timer_set(js_state *js, JSValue *argument) {
    static ao_text marked;
    ao_timer timer = {.name = ao_intern(js_text(js, argument[0], NULL)),
                      .after_us = js_integer(js, argument[1], NULL)};
    JSValue payload = JS_UNDEFINED;
    READ_JS_SETTINGS(js, argument[2], {"periodic", AS_BOOLEAN, &timer.periodic},
                     {"group", AS_GROUP, &timer.group}, {"payload", AS_ANY, &payload});
    const char *text = js_encode(js, payload, &timer.size);
    ao_text_clear(&marked);
    ao_text_add_bytes(&marked, &(char){TIMER_MARK}, 1);
    ao_text_add_bytes(&marked, text, timer.size++);
    timer.payload = marked.bytes;
    return js_number(js, (int64_t)ao_timer_set_at(js_here(js), own_node(js), timer));
}

static ao_timer_filter read_filter(js_state *js, JSValue given) {
    ao_timer_filter filter = {0};
    READ_JS_SETTINGS(js, given, {"name", AS_TEXT, &filter.name}, {"group", AS_GROUP, &filter.group},
                     {"id", AS_KEY, &filter.id});
    /* To the core, 0 means any timer. */
    if (!filter.id && !is_absent(js_member(js, given, "id"))) filter.id = UINT64_MAX;
    return filter;
}

static JSValue timer_cancel(js_state *js, JSValue *argument) {
    return js_number(js,
                     (int64_t)ao_timer_cancel_at(js_here(js), own_node(js), read_filter(js, argument[0])));
}

static JSValue timer_count(js_state *js, JSValue *argument) {
    ao_node *node = node_to_read(js, argument[1]);
    return js_number(js, (int64_t)ao_timer_count_at(js_here(js), node, read_filter(js, argument[0])));
}

static JSValue store_put(js_state *js, JSValue *argument) {
    size_t size;
    const char *key = js_text(js, argument[0], NULL), *value = js_encode(js, argument[1], &size);
    ao_store_put_at(js_here(js), own_node(js), key, size ? value : NULL, size);
    return JS_UNDEFINED;
}

static JSValue store_get(js_state *js, JSValue *argument) {
    size_t size;
    const char *key = js_text(js, argument[0], NULL),
               *value = ao_store_get(node_to_read(js, argument[1]), key, &size);
    return js_decode(js, value, value ? size : 0);
}

static JSValue store_next(js_state *js, JSValue *argument) {
    const char *key = js_text_if_any(js, argument[0]);
    return js_string(js, ao_store_next(node_to_read(js, argument[1]), key));
}

static JSValue commit(js_state *js, JSValue *argument) {
    (void)argument;
    ao_commit_at(js_here(js), own_node(js));
    return JS_UNDEFINED;
}

/* A string with the character 0 in it is spelled out, since C would see only its start. */
static const char *whole_text(js_state *js, JSValue value) {
    size_t size = 0;
    const char *text = JS_IsString(value) ? hold_text(js, value, &size) : NULL;
    return text && strlen(text) == size ? text : js_canonical(js, value);
}

static JSValue use_token(js_state *js, JSValue *argument, ao_token_verb verb) {
    const char *kind = js_text(js, argument[0], NULL);
    ao_token token = {0};
    JSValue payee = JS_UNDEFINED;
    if (JS_IsString(argument[1]))
        token.text = whole_text(js, argument[1]);
    else
        token.id = (uint64_t)js_integer(js, argument[1], NULL);
    READ_JS_SETTINGS(js, argument[2], {"amount", AS_INTEGER, &token.amount}, {"payee", AS_ANY, &payee});
    if (!is_absent(payee)) token.payee = whole_text(js, payee);
    ao_token_at(js_here(js), own_node(js), verb, kind, token);
    return JS_UNDEFINED;
}

static JSValue token_issue(js_state *js, JSValue *argument) {
    return use_token(js, argument, AO_ISSUE);
}

static JSValue token_apply(js_state *js, JSValue *argument) {
    return use_token(js, argument, AO_APPLY);
}

static JSValue token_cancel(js_state *js, JSValue *argument) {
    return use_token(js, argument, AO_CANCEL);
}

static JSValue effect(js_state *js, JSValue *argument) {
    return js_boolean(js, ao_effect_at(js_here(js), own_node(js), js_text(js, argument[0], NULL)));
}

static JSValue maybe(js_state *js, JSValue *argument) {
    return js_boolean(js, ao_maybe_at(js_here(js), own_node(js), js_text(js, argument[0], NULL)));
}

static JSValue choose_answer(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    int64_t count = js_integer(js, argument[1], NULL);
    if (count < 1 || count > AO_MAX_CHOICES)
        js_mistake(js, "a choice must have from 1 to %u answers", AO_MAX_CHOICES);
    return js_number(js, ao_choose_at(js_here(js), own_node(js), name, (uint32_t)count));
}

static JSValue start_node(js_state *js, JSValue *argument) {
    size_t size;
    const char *name = js_text(js, argument[0], NULL), *payload = js_encode(js, argument[1], &size);
    ao_start_node_at(js_here(js), own_node(js), name, payload, size);
    return JS_UNDEFINED;
}

static JSValue stop_node(js_state *js, JSValue *argument) {
    const char *name = js_text_if_any(js, argument[0]);
    ao_stop_node_at(js_here(js), own_node(js), name ? name : js->node->name);
    return JS_UNDEFINED;
}

static JSValue restart(js_state *js, JSValue *argument) {
    ao_restart_config config = {0};
    READ_JS_SETTINGS(js, argument[0], {"afterUs", AS_INTEGER, &config.after_us},
                     {"version", AS_COUNT, &config.version});
    ao_restart_at(js_here(js), own_node(js), config);
    return JS_UNDEFINED;
}

static JSValue last_start(js_state *js, JSValue *argument) {
    static const char *const causes[] = {
        [AO_STARTED] = "start", [AO_CRASHED] = "crash", [AO_RESTARTED] = "restart"};
    ao_start start = ao_last_start(node_to_read(js, argument[0]));
    JSValue result = js_object(js);
    js_put(js, result, "cause", js_string(js, causes[start.cause]));
    js_put(js, result, "count", js_number(js, start.count));
    js_put(js, result, "version", js_number(js, start.version));
    js_put(js, result, "payload", js_decode(js, start.payload, start.size));
    return result;
}

static JSValue random_below(js_state *js, JSValue *argument) {
    const int64_t exact = (int64_t)1 << 53;
    const char *stream = js_text(js, argument[0], NULL);
    int64_t bound = js_integer(js, argument[1], NULL);
    if (bound < 0 || bound > exact) js_mistake(js, "the bound of ao.random must be from 0 to 2 ** 53");
    return js_number(
        js, (int64_t)ao_random_at(js_here(js), own_node(js), stream, (uint64_t)(bound ? bound : exact)));
}

static JSValue random_open(js_state *js, JSValue *argument) {
    const char *stream = js_text(js, argument[0], NULL);
    ao_random_open_at(js_here(js), own_node(js), stream, js_key(js, argument[1], NULL));
    return JS_UNDEFINED;
}

enum { READING = IN_RUN | IN_TEST, ACTING = IN_HANDLER | IS_EFFECT };

const js_function js_handler_functions[] = {{"send", send_message, ACTING},
                                            {"timerSet", timer_set, IN_HANDLER},
                                            {"timerCancel", timer_cancel, IN_HANDLER},
                                            {"timerCount", timer_count, READING},
                                            {"storePut", store_put, ACTING},
                                            {"storeGet", store_get, READING},
                                            {"storeNext", store_next, READING},
                                            {"commit", commit, ACTING},
                                            {"tokenIssue", token_issue, ACTING},
                                            {"tokenApply", token_apply, ACTING},
                                            {"tokenCancel", token_cancel, ACTING},
                                            {"effect", effect, ACTING},
                                            {"maybe", maybe, IN_HANDLER},
                                            {"choose", choose_answer, IN_HANDLER},
                                            {"startNode", start_node, ACTING},
                                            {"stopNode", stop_node, ACTING},
                                            {"restart", restart, ACTING},
                                            {"lastStart", last_start, READING},
                                            {"random", random_below, IN_HANDLER | IN_WORKLOAD},
                                            {"randomOpen", random_open, IN_HANDLER | IN_WORKLOAD},
                                            {0}};
