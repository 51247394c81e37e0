/* Jansson, for strings that may not be UTF-8 and output that goes to a text. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

/* NULL gives null. Bytes that are not UTF-8 become \xNN. */
json_t *json_text(const char *string);
void text_add_json(text *text, const json_t *value, size_t flags);

#endif
