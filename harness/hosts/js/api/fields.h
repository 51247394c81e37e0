/* Writes JavaScript values as fields. */
#ifndef JS_FIELDS_H
#define JS_FIELDS_H

#include "js/runtime/state.h"

enum { DEFAULT_DECIMALS = 6 };

int js_decimals(js_state *js, int64_t decimals);
/* An object's properties are the fields; anything else is the one field "value". */
void js_write_fields(js_state *js, JSValue value, int decimals, ao_fields *out);

#endif
