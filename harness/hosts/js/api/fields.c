/* Walks plain objects and lists itself, and asks library/values.js what any other object stands for. */
#include "js/api/fields.h"

#include "js/api/arguments.h"
#include "js/api/encoding.h"
#include "kit/value.h"

#include <anyorder/interpreter.h>

enum { MOST_DECIMALS = 17, MAX_FIELDS = 1000000 };

/* As in library/values.js. */
typedef enum shape { SHAPE_SAME, SHAPE_VARIES, SHAPE_SET, SHAPE_DECIMALS } shape;

typedef struct writer {
    js_state *js;
    ao_fields *out;
    size_t count;
    int decimals, depth;
} writer;

static void write_value(writer *writer, const char *name, JSValue value);

static bool is_left_out(js_state *js, JSValue value) {
    return JS_IsUndefined(value) || JS_IsSymbol(value) || JS_IsFunction(js->context, value);
}

static void write_members(writer *writer, JSValue object) {
    js_state *js = writer->js;
    JSPropertyEnum *keys;
    uint32_t count;
    if (JS_GetOwnPropertyNames(js->context, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY))
        hold(js, JS_EXCEPTION);
    for (size_t at = 0, held = js->held.size; at < count; at++, release_held(js, held)) {
        JSValue member = hold(js, JS_GetProperty(js->context, object, keys[at].atom));
        JSValue key = hold(js, JS_AtomToString(js->context, keys[at].atom));
        size_t size;
        const char *name = hold_text(js, key, &size);
        if (!is_left_out(js, member))
            write_value(writer, strlen(name) == size ? name : js_canonical(js, key), member);
    }
    js_free_keys(js, keys, count);
}

static void write_items(writer *writer, const char *name, JSValue list, ao_shape shape) {
    js_state *js = writer->js;
    ao_field_open(writer->out, name, shape);
    uint32_t count = js_length(js, list, NULL);
    for (size_t at = 0, held = js->held.size; at < count; at++, release_held(js, held))
        write_value(writer, NULL, js_item(js, list, (uint32_t)at));
    ao_field_close(writer->out);
}

static void write_other_object(writer *writer, const char *name, JSValue object) {
    js_state *js = writer->js;
    JSValue pair = CALL_HOOK(js, "shapeOf", object), inner = js_item(js, pair, 1);
    int64_t shape = js_integer(js, js_item(js, pair, 0), NULL);
    int outer = writer->decimals;
    if (shape == SHAPE_VARIES) ao_field_varies(writer->out);
    if (shape >= SHAPE_DECIMALS) writer->decimals = js_decimals(js, shape - SHAPE_DECIMALS);
    if (shape == SHAPE_SET)
        write_items(writer, name, inner, AO_SET);
    else
        write_value(writer, name, inner);
    writer->decimals = outer;
}

static void write_object(writer *writer, const char *name, JSValue object) {
    if (++writer->depth > 2 * MAX_NESTING)
        js_mistake(writer->js,
                   "an object in the fields contains itself, or is nested deeper than the limit of %d",
                   2 * MAX_NESTING);
    if (JS_IsArray(writer->js->context, object)) {
        write_items(writer, name, object, AO_LIST);
    } else if (js_is_plain(writer->js, object)) {
        ao_field_open(writer->out, name, AO_MAP);
        write_members(writer, object);
        ao_field_close(writer->out);
    } else {
        write_other_object(writer, name, object);
    }
    writer->depth--;
}

/* JavaScript has one kind of number, so one that rounds to a whole number is that integer. */
static void write_float(const writer *writer, const char *name, double number) {
    char digits[64], *rest = "";
    bool fits = number > -0x1p62 && number < 0x1p62;
    if (fits) snprintf(digits, sizeof digits, "%.*f", writer->decimals, number);
    int64_t whole = fits ? strtoll(digits, &rest, 10) : 0;
    if (fits && !rest[strspn(rest, ".0")])
        ao_field_int(writer->out, name, whole);
    else
        ao_field_float(writer->out, name, number, writer->decimals);
}

static void write_value(writer *writer, const char *name, JSValue value) {
    js_state *js = writer->js;
    int64_t integer;
    if (++writer->count > MAX_FIELDS)
        js_mistake(js, "a node has more than the limit of %d fields", MAX_FIELDS);
    if (js_is_integer(value, &integer)) {
        ao_field_int(writer->out, name, integer);
    } else if (JS_IsNumber(value)) {
        write_float(writer, name, JS_VALUE_GET_FLOAT64(value));
    } else if (JS_IsBool(value)) {
        ao_field_boolean(writer->out, name, JS_VALUE_GET_BOOL(value));
    } else if (JS_IsNull(value) || is_left_out(js, value)) {
        ao_field_text(writer->out, name, NULL);
    } else if (JS_IsObject(value)) {
        write_object(writer, name, value);
    } else {
        size_t size;
        const char *text = hold_text(js, value, &size);
        if (strlen(text) == size)
            ao_field_text(writer->out, name, text);
        else
            ao_field_bytes(writer->out, name, text, size);
    }
}

int js_decimals(js_state *js, int64_t decimals) {
    if (decimals < 0 || decimals > MOST_DECIMALS)
        js_mistake(js, "a float must have 0 to %d decimals", MOST_DECIMALS);
    return (int)decimals;
}

void js_write_fields(js_state *js, JSValue value, int decimals, ao_fields *out) {
    writer writer = {js, out, 0, decimals, 0};
    if (JS_IsObject(value) && !js_is_plain(js, value) && !JS_IsArray(js->context, value)) {
        JSValue pair = CALL_HOOK(js, "shapeOf", value);
        if (js_integer(js, js_item(js, pair, 0), NULL) == SHAPE_SAME) value = js_item(js, pair, 1);
    }
    if (js_is_plain(js, value))
        write_members(&writer, value);
    else if (!JS_IsUndefined(value))
        write_value(&writer, "value", value);
}
