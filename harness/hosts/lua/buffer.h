/* Growing byte strings outside any Lua state. Running out of the process's memory ends it, with status 2. */
#ifndef LUA_BUFFER_H
#define LUA_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

void *must_have(void *allocated);
void buffer_grow(buffer *buffer, size_t more);
void buffer_format(buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vformat(buffer *buffer, const char *format, va_list arguments);
void buffer_free(buffer *buffer);
/* Replaces the content. False, with errno set, if the file cannot be read or is larger than `limit`. */
bool buffer_read_file(buffer *buffer, const char *path, size_t limit);
uint64_t hash_of(const char *bytes, size_t size);

static inline void buffer_add(buffer *buffer, const void *bytes, size_t size) {
    if (buffer->size + size >= buffer->capacity) buffer_grow(buffer, size);
    char *end = buffer->bytes + buffer->size;
    buffer->size += size;
    memcpy(end, bytes, size);
    end[size] = 0;
}

static inline void buffer_add_text(buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

/* For a buffer that is an array of pointers. */
static inline bool buffer_has_pointer(const buffer *buffer, const void *pointer) {
    for (size_t at = 0; at < buffer->size; at += sizeof pointer)
        if (!memcmp(buffer->bytes + at, &pointer, sizeof pointer)) return true;
    return false;
}

static inline void buffer_clear(buffer *buffer) {
    buffer->size = 0;
    buffer_add(buffer, "", 0);
}

#endif
