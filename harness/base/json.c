/* Jansson, for strings that may not be UTF-8 and output that goes to a text. */
#include "base/json.h"

#include "base/memory.h"

json_t *json_text(const char *string) {
    if (!string) return json_null();
    json_t *value = json_string(string);
    if (value) return value;
    text printable = {0};
    text_add_printable(&printable, string, "\n\t");
    value = json_string(text_string(&printable));
    text_free(&printable);
    return memory_checked(value);
}

static int add_piece(const char *bytes, size_t size, void *text) {
    text_add_bytes(text, bytes, size);
    return 0;
}

void text_add_json(text *text, const json_t *value, size_t flags) {
    if (json_dump_callback(value, add_piece, text, flags | JSON_ENCODE_ANY)) fatal("out of memory");
}
