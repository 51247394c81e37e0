/* Writes plain objects and lists itself, and asks library/values.js what any other object stands for. */
#include "js/api/encoding.h"

#include "js/api/arguments.h"
#include "kit/value.h"

#include <math.h>

enum { MOST_DEPTH = 200 };

typedef struct encoder {
    js_state *js;
    encoding encoding;
    int depth;
    size_t start;
} encoder;

typedef struct member {
    const char *name;
    size_t size;
    JSValue value;
} member;

/* A getter may encode too, so both are stacks. */
static ao_text out, members;

static void add_value(encoder *encoder, JSValue value);

static void add_string(const char *text, size_t size) {
    ao_text_add(&out, "\"");
    const char *plain = text, *end = text + size;
    for (; text < end; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        ao_text_add_bytes(&out, plain, (size_t)(text - plain));
        if (byte < ' ')
            ao_text_format(&out, "\\u%04x", byte);
        else
            ao_text_add_bytes(&out, (const char[]){'\\', *text}, 2);
        plain = text + 1;
    }
    ao_text_add_bytes(&out, plain, (size_t)(end - plain));
    ao_text_add(&out, "\"");
}

static bool is_left_out(const encoder *encoder, JSValue value) {
    bool is_code = JS_IsSymbol(value) || (JS_IsObject(value) && JS_IsFunction(encoder->js->context, value));
    if (is_code && encoder->encoding == ENCODING_STRICT)
        js_mistake(encoder->js, "a %s cannot be sent or stored", JS_IsSymbol(value) ? "symbol" : "function");
    return is_code || JS_IsUndefined(value);
}

static void close_with(const char *bracket) {
    out.size -= out.bytes[out.size - 1] == ',';
    ao_text_add(&out, bracket);
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const member *)first)->name, ((const member *)second)->name);
}

/* Returns whether one is called "$". */
static bool push_members(const encoder *encoder, JSValue object) {
    js_state *js = encoder->js;
    JSPropertyEnum *keys;
    uint32_t count;
    bool looks_tagged = false;
    if (JS_GetOwnPropertyNames(js->context, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY))
        hold(js, JS_EXCEPTION);
    for (uint32_t at = 0; at < count; at++) {
        member each = {.value = hold(js, JS_GetProperty(js->context, object, keys[at].atom))};
        if (is_left_out(encoder, each.value)) continue;
        each.name = hold_text(js, hold(js, JS_AtomToString(js->context, keys[at].atom)), &each.size);
        looks_tagged |= !strcmp(each.name, "$");
        ao_text_add_bytes(&members, &each, sizeof each);
    }
    js_free_keys(js, keys, count);
    return looks_tagged;
}

static void add_members(encoder *encoder, JSValue object) {
    size_t first = members.size;
    bool as_pairs = push_members(encoder, object);
    size_t end = members.size;
    if (encoder->encoding == ENCODING_CANONICAL && end > first)
        qsort(members.bytes + first, (end - first) / sizeof(member), sizeof(member), by_name);
    ao_text_add(&out, as_pairs ? "{\"$\":\"Object\",\"v\":[" : "{");
    for (size_t at = first; at < end; at += sizeof(member)) {
        member each = *(const member *)(members.bytes + at);
        if (as_pairs) ao_text_add(&out, "[");
        add_string(each.name, each.size);
        ao_text_add(&out, as_pairs ? "," : ":");
        add_value(encoder, each.value);
        ao_text_add(&out, as_pairs ? "]," : ",");
    }
    close_with(as_pairs ? "]}" : "}");
    members.size = first;
}

static void add_items(encoder *encoder, JSValue list) {
    ao_text_add(&out, "[");
    for (uint32_t at = 0, count = js_length(encoder->js, list, NULL); at < count; at++) {
        add_value(encoder, js_item(encoder->js, list, at));
        ao_text_add(&out, ",");
    }
    close_with("]");
}

static void add_other_object(encoder *encoder, JSValue object) {
    js_state *js = encoder->js;
    JSValue pair = CALL_HOOK(js, "tagOf", object, js_number(js, encoder->encoding)),
            kind = js_item(js, pair, 0);
    if (!is_absent(kind)) ao_text_format(&out, "{\"$\":\"%s\",\"v\":", hold_text(js, kind, NULL));
    add_value(encoder, js_item(js, pair, 1));
    if (!is_absent(kind)) ao_text_add(&out, "}");
}

static void add_object(encoder *encoder, JSValue object) {
    js_state *js = encoder->js;
    size_t held = js->held.size;
    if (++encoder->depth > MOST_DEPTH)
        js_mistake(js, "a value contains itself, or is nested deeper than the limit of %d", MOST_DEPTH);
    if (JS_IsArray(js->context, object))
        add_items(encoder, object);
    else if (js_is_plain(js, object))
        add_members(encoder, object);
    else
        add_other_object(encoder, object);
    encoder->depth--;
    release_held(js, held);
}

static void add_value(encoder *encoder, JSValue value) {
    js_state *js = encoder->js;
    size_t size;
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) {
        value_add_integer(&out, JS_VALUE_GET_INT(value));
    } else if (JS_IsString(value)) {
        const char *text = hold_text(js, value, &size);
        add_string(text, size);
    } else if (is_left_out(encoder, value)) {
        ao_text_add(&out, "{\"$\":\"undefined\"}");
    } else if (JS_IsObject(value)) {
        add_object(encoder, value);
    } else if (JS_IsBigInt(js->context, value) ||
               (JS_IsNumber(value) && !isfinite(JS_VALUE_GET_FLOAT64(value)))) {
        ao_text_format(&out, "{\"$\":\"%s\",\"v\":\"%s\"}", JS_IsNumber(value) ? "Number" : "BigInt",
                       hold_text(js, value, NULL));
    } else {
        ao_text_add(&out, hold_text(js, value, NULL));
    }
    if (out.size - encoder->start > MAX_VALUE_SIZE)
        js_mistake(js, "a value is larger than the limit of %d MiB", MAX_VALUE_SIZE >> 20);
}

JSValue js_encode_as(js_state *js, JSValue value, encoding encoding) {
    if (!js->now.encodings++) out.size = members.size = 0; /* an ending may have left some */
    encoder encoder = {js, encoding, 0, out.size};
    if (is_left_out(&encoder, value))
        ao_text_add(&out, encoding == ENCODING_CANONICAL ? "undefined" : "");
    else
        add_value(&encoder, value);
    JSValue text =
        hold(js, JS_NewStringLen(js->context, out.bytes + encoder.start, out.size - encoder.start));
    out.size = encoder.start;
    js->now.encodings--;
    return text;
}

const char *js_encode(js_state *js, JSValue value, size_t *size) {
    return hold_text(js, js_encode_as(js, value, ENCODING_STRICT), size);
}

const char *js_canonical(js_state *js, JSValue value) {
    return hold_text(js, js_encode_as(js, value, ENCODING_CANONICAL), NULL);
}

JSValue js_decode(js_state *js, const char *text, size_t size) {
    static ao_text ended;
    if (!size) return JS_UNDEFINED;
    ao_text_clear(&ended);
    ao_text_add_bytes(&ended, text, size);
    JSValue value = JS_ParseJSON(js->context, ended.bytes, size, "anyorder:value");
    if (JS_IsException(value) && !js->is_out_of_memory)
        js_mistake(js, "a stored or sent value is not JSON: %.200s", ended.bytes);
    hold(js, value);
    return strstr(ended.bytes, "{\"$\":") ? CALL_HOOK(js, "revive", value) : value;
}
