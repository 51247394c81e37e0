/* Payloads and stored values are JSON. What JSON cannot say is an object {"$": KIND, "v": CONTENT}. */
#ifndef JS_ENCODING_H
#define JS_ENCODING_H

#include "js/runtime/state.h"

typedef enum encoding {
    ENCODING_STRICT,   /* a function is a mistake */
    ENCODING_DATA,     /* it is left out */
    ENCODING_CANONICAL /* likewise, and equal values have equal text */
} encoding;

/* The text is held. It is empty for undefined, but for the canonical one. */
JSValue js_encode_as(js_state *js, JSValue value, encoding encoding);
const char *js_encode(js_state *js, JSValue value, size_t *size);
const char *js_canonical(js_state *js, JSValue value);

JSValue js_decode(js_state *js, const char *text, size_t size);

#endif
