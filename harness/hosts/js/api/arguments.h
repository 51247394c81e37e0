/* Calls from JavaScript into the host: their places, their arguments and their results. All values are held.
 * A `setting` names what is read, for messages; NULL means an argument of the running function. */
#ifndef JS_ARGUMENTS_H
#define JS_ARGUMENTS_H

#include "js/runtime/state.h"

enum { MAX_ARGUMENTS = 8, IS_EFFECT = 1 << 8 };

typedef struct js_function {
    const char *name;
    JSValue (*call)(js_state *js, JSValue *argument); /* it has MAX_ARGUMENTS */
    unsigned phases;                                  /* and IS_EFFECT if it acts on the world */
} js_function;
/* The list ends with {0}. */
void js_add_functions(js_state *js, JSValue object, const js_function *functions);

static inline bool is_absent(JSValue value) {
    return JS_IsUndefined(value) || JS_IsNull(value);
}

_Noreturn void js_refuse(js_state *js, JSValue value, const char *setting, const char *wanted);
const char *js_text(js_state *js, JSValue value, const char *setting);
/* NULL if it is absent. */
const char *js_text_if_any(js_state *js, JSValue value);
/* From a list of strings or a string; joined by commas. */
const char *js_names(js_state *js, JSValue value, const char *setting);
bool js_is_integer(JSValue value, int64_t *integer);
int64_t js_integer(js_state *js, JSValue value, const char *setting);
uint64_t js_key(js_state *js, JSValue value, const char *setting);
JSValue js_function_value(js_state *js, JSValue value, const char *setting);
/* Of a string in UTF-8, or of a typed array. */
const char *js_bytes(js_state *js, JSValue value, size_t *size);
/* The place of `word` among the choices, which end with NULL. */
unsigned js_choose(js_state *js, const char *what, const char *word, const char *const *choices);
/* What a function that must answer at once has returned. A promise is a mistake. */
bool js_answer(js_state *js, JSValue result, JSValue function);

/* Whether it is an object of no class. */
bool js_is_plain(js_state *js, JSValue value);
uint32_t js_length(js_state *js, JSValue list, const char *setting);
JSValue js_item(js_state *js, JSValue list, uint32_t at);
/* A list of the names of an object's own properties; empty for anything else. */
JSValue js_keys(js_state *js, JSValue object);

/* For the result of JS_GetOwnPropertyNames(). */
void js_free_keys(js_state *js, JSPropertyEnum *keys, uint32_t count);

typedef enum js_setting_kind {
    AS_TEXT,     /* const char *, interned */
    AS_NAMES,    /* likewise */
    AS_INTEGER,  /* int64_t */
    AS_COUNT,    /* unsigned */
    AS_TIME,     /* int64_t, with AO_NONE for 0 */
    AS_BUDGET,   /* unsigned, likewise */
    AS_BOUND,    /* double, likewise */
    AS_KEY,      /* uint64_t */
    AS_GROUP,    /* uint64_t, never 0 */
    AS_ALLOW,    /* unsigned */
    AS_BOOLEAN,  /* bool */
    AS_FUNCTION, /* JSValue */
    AS_ANY       /* JSValue */
} js_setting_kind;

typedef struct js_setting {
    const char *name;
    js_setting_kind kind;
    void *place; /* left alone if the setting is undefined */
} js_setting;
void js_read_settings(js_state *js, JSValue object, const js_setting *settings);
#define READ_JS_SETTINGS(js, object, ...) js_read_settings(js, object, (const js_setting[]){__VA_ARGS__, {0}})

/* ---- Making values ---- */

JSValue js_string(js_state *js, const char *text); /* undefined for NULL */
JSValue js_number(js_state *js, int64_t integer);
JSValue js_boolean(js_state *js, bool truth);
JSValue js_byte_array(js_state *js, const void *bytes, size_t size);
JSValue js_object(js_state *js);
JSValue js_list(js_state *js);
void js_put(js_state *js, JSValue object, const char *name, JSValue value);
void js_put_item(js_state *js, JSValue list, size_t at, JSValue value);

#endif
