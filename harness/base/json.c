/* Jansson, for strings that may not be UTF-8 and output that goes to a text. */
#include "base/json.h"

#include "base/file.h"
#include "base/wide_json.h"

static void *allocate(size_t size) {
    return memory_resize(NULL, size);
}

/* Short of memory, Jansson's parser drops characters or blames the text. This runs before a model's own
 * constructors, which may choose another allocator. */
__attribute__((constructor(101))) static void make_allocation_certain(void) {
    json_set_alloc_funcs(allocate, free);
}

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

bool string_is_utf8(const char *string) {
    if (string_is_printable(string)) return true;
    json_t *value = json_string(string);
    bool is_utf8 = value;
    json_decref(value);
    return is_utf8;
}

static int add_piece(const char *bytes, size_t size, void *text) {
    text_add_bytes(text, bytes, size);
    return 0;
}

void text_add_json(text *text, const json_t *value, size_t flags) {
    size_t start = text->size;
    if (json_dump_callback(value, add_piece, text, flags | JSON_ENCODE_ANY)) fatal("out of memory");
    text_unmark_wide(text, start);
}

void json_put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value)) fatal("out of memory");
}

void json_append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value)) fatal("out of memory");
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

json_t *json_file_read(const char *path, problem *problem) {
    text content = {0};
    json_error_t error;
    const char *start = file_read(path, &content, problem) ? lines_start(&content, path, problem) : NULL;
    json_t *value = start ? json_parse(start, 0, &error) : NULL;
    if (start && !value) problem_write(problem, "%s:%d: %s", path, error.line, error.text);
    text_free(&content);
    return value;
}

bool json_file_write(const char *path, const json_t *value, problem *problem) {
    text content = {0};
    text_add_json(&content, value, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    text_add(&content, "\n");
    bool written = file_write(path, content.bytes, content.size, problem);
    text_free(&content);
    return written;
}
