/* Jansson, for strings that may not be UTF-8 and output that goes to a text. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

/* NULL gives null. Bytes that are not UTF-8 become \xNN. */
json_t *json_text(const char *string);
bool string_is_utf8(const char *string);
void text_add_json(text *text, const json_t *value, size_t flags);

/* Both take over the value. */
void json_put(json_t *object, const char *key, json_t *value);
void json_append(json_t *array, json_t *value);

/* An object's member, or 0, false or "" if it has none of that type. */
static inline int64_t json_int_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool json_true_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

const char *json_text_at(const json_t *object, const char *key) __attribute__((returns_nonnull));

/* NULL comes with a problem. */
json_t *json_file_read(const char *path, problem *problem);
bool json_file_write(const char *path, const json_t *value, problem *problem);

#endif
