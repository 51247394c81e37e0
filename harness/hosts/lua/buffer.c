/* Growing byte strings outside any Lua state. */
#include "buffer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void *must_have(void *allocated) {
    if (allocated) return allocated;
    fputs("error: out of memory\n", stderr);
    exit(2);
}

void buffer_grow(buffer *buffer, size_t more) {
    buffer->capacity = 2 * (buffer->size + more) + 64;
    buffer->bytes = must_have(realloc(buffer->bytes, buffer->capacity));
}

void buffer_vformat(buffer *buffer, const char *format, va_list arguments) {
    char *text = NULL;
    int size = vasprintf(&text, format, arguments);
    buffer_add(buffer, must_have(size < 0 ? NULL : text), (size_t)size);
    free(text);
}

void buffer_format(buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_free(buffer *buffer) {
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

bool buffer_read_file(buffer *buffer, const char *path, size_t limit) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    buffer_clear(buffer);
    char block[1 << 14];
    for (size_t size; buffer->size <= limit && (size = fread(block, 1, sizeof block, file));)
        buffer_add(buffer, block, size);
    int error = ferror(file) ? errno : buffer->size > limit ? EFBIG : 0;
    fclose(file);
    errno = error;
    return !error;
}

uint64_t hash_of(const char *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}
