/* Makes JavaScript values. */
#include "js/api/arguments.h"

JSValue js_string(js_state *js, const char *text) {
    return text ? hold(js, JS_NewString(js->context, text)) : JS_UNDEFINED;
}

JSValue js_number(js_state *js, int64_t integer) {
    return JS_NewInt64(js->context, integer);
}

JSValue js_boolean(js_state *js, bool truth) {
    return JS_NewBool(js->context, truth);
}

JSValue js_byte_array(js_state *js, const void *bytes, size_t size) {
    JSValue argument[] = {hold(js, JS_NewArrayBufferCopy(js->context, bytes, size)), JS_UNDEFINED,
                          JS_UNDEFINED};
    return hold(js, JS_NewTypedArray(js->context, COUNT_OF(argument), argument, JS_TYPED_ARRAY_UINT8));
}

JSValue js_object(js_state *js) {
    return hold(js, JS_NewObject(js->context));
}

JSValue js_list(js_state *js) {
    return hold(js, JS_NewArray(js->context));
}

void js_put(js_state *js, JSValue object, const char *name, JSValue value) {
    JS_DefinePropertyValueStr(js->context, object, name, JS_DupValue(js->context, value), JS_PROP_C_W_E);
}

void js_put_item(js_state *js, JSValue list, size_t at, JSValue value) {
    JS_SetPropertyUint32(js->context, list, (uint32_t)at, JS_DupValue(js->context, value));
}
