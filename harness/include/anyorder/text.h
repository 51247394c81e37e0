/* A growing string of bytes, for hosts. Running out of memory ends the process with exit status 2. */
#ifndef ANYORDER_TEXT_H
#define ANYORDER_TEXT_H

#include <anyorder.h>

#include <stdarg.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A zeroed text is empty. Once it has been added to or cleared, a NUL follows its bytes. */
typedef struct ao_text {
    char *bytes;
    size_t size, capacity;
} ao_text;

/* Makes room for `more` bytes and a NUL. */
void ao_text_reserve(ao_text *text, size_t more);
void ao_text_format(ao_text *text, const char *format, ...) AO_PRINTF(2, 3);
void ao_text_vformat(ao_text *text, const char *format, va_list arguments) AO_PRINTF(2, 0);
void ao_text_free(ao_text *text);

static inline void ao_text_add_bytes(ao_text *text, const void *bytes, size_t size) {
    if (text->size + size >= text->capacity) ao_text_reserve(text, size);
    char *end = text->bytes + text->size;
    text->size += size;
    if (size) memcpy(end, bytes, size);
    end[size] = 0;
}

static inline void ao_text_add(ao_text *text, const char *string) {
    ao_text_add_bytes(text, string, strlen(string));
}

static inline void ao_text_clear(ao_text *text) {
    text->size = 0;
    ao_text_add_bytes(text, "", 0);
}

#ifdef __cplusplus
}
#endif

#endif
