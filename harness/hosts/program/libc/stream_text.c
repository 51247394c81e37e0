/* Reading and writing streams by the byte, the line and the format. */
#include "program/libc/stream.h"

#include <unistd.h>

CALL(size_t, fwrite, const void *bytes, size_t size, size_t count, stream *self) {
    return size ? stream_write(self, bytes, size * count) / size : 0;
}
ALIAS(fwrite_unlocked, fwrite);

CALL(int, fputc, int byte, stream *self) {
    unsigned char own = (unsigned char)byte;
    return stream_write(self, &own, 1) ? own : EOF;
}
ALIAS(putc, fputc);
ALIAS(_IO_putc, fputc);
ALIAS(fputc_unlocked, fputc);
ALIAS(putc_unlocked, fputc);

CALL(int, __overflow, stream *self, int byte) {
    return simulated_fputc(byte, self);
}

CALL(int, putchar, int byte) {
    return simulated_fputc(byte, standard_stream(STDOUT_FILENO));
}
ALIAS(putchar_unlocked, putchar);

CALL(int, fputs, const char *text, stream *self) {
    size_t size = strlen(text);
    return stream_write(self, text, size) == size ? 1 : EOF;
}
ALIAS(fputs_unlocked, fputs);

CALL(int, puts, const char *text) {
    return simulated_fputs(text, standard_stream(STDOUT_FILENO)) < 0 || simulated_putchar('\n') < 0
               ? EOF
               : (int)strlen(text) + 1;
}

CALL(size_t, fread, void *bytes, size_t size, size_t count, stream *self) {
    return size ? stream_read(self, bytes, size * count, EOF) / size : 0;
}
ALIAS(fread_unlocked, fread);

CALL(size_t, __fread_chk, void *bytes, size_t room, size_t size, size_t count, stream *self) {
    (void)room;
    return simulated_fread(bytes, size, count, self);
}

CALL(int, fgetc, stream *self) {
    unsigned char byte;
    return stream_read(self, &byte, 1, EOF) ? byte : EOF;
}
ALIAS(getc, fgetc);
ALIAS(_IO_getc, fgetc);
ALIAS(fgetc_unlocked, fgetc);
ALIAS(getc_unlocked, fgetc);
ALIAS(__uflow, fgetc);

CALL(int, getchar, void) {
    return simulated_fgetc(standard_stream(STDIN_FILENO));
}

CALL(int, ungetc, int byte, stream *self) {
    return stream_unread(self, byte);
}

CALL(char *, fgets, char *line, int room, stream *self) {
    size_t size = room > 1 ? stream_read(self, line, (size_t)room - 1, '\n') : 0;
    if (!size && room != 1) return NULL;
    line[size] = 0;
    return line;
}
ALIAS(fgets_unlocked, fgets);

CALL(char *, __fgets_chk, char *line, size_t known_room, int room, stream *self) {
    (void)known_room;
    return simulated_fgets(line, room, self);
}

CALL(ssize_t, getdelim, char **line, size_t *room, int end, stream *self) {
    enum { FIRST_ROOM = 120 };
    size_t size = 0, part;
    if (!line || !room) return finish(-EINVAL);
    if (!*line) *room = 0;
    do {
        if (size + 1 >= *room) {
            char *grown = program_table()->reallocate(*line, GREATER(2 * *room, FIRST_ROOM));
            if (!grown) return -1;
            *line = grown, *room = GREATER(2 * *room, FIRST_ROOM);
        }
        size += part = stream_read(self, *line + size, *room - size - 1, (unsigned char)end);
    } while (part && (*line)[size - 1] != (char)end);
    (*line)[size] = 0;
    return size ? (ssize_t)size : -1;
}
ALIAS(__getdelim, getdelim);

CALL(ssize_t, getline, char **line, size_t *room, stream *self) {
    return simulated_getdelim(line, room, '\n', self);
}

int format_text(char **text, const char *format, va_list arguments) {
    char first[256];
    int error = errno;
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(first, sizeof first, format, arguments);
    *text = size < 0 ? NULL : process_take((size_t)size + 1);
    errno = error; /* for %m */
    if (size >= (int)sizeof first) vsnprintf(*text, (size_t)size + 1, format, again);
    if (*text && size < (int)sizeof first) memcpy(*text, first, (size_t)size);
    va_end(again);
    return size;
}

CALL(int, vfprintf, stream *self, const char *format, va_list arguments) {
    char *text;
    int size = format_text(&text, format, arguments);
    if (size > 0 && stream_write(self, text, (size_t)size) < (size_t)size) size = -1;
    process_give_back(text);
    return size;
}

CALL(int, vdprintf, int number, const char *format, va_list arguments) {
    char *text;
    int size = format_text(&text, format, arguments);
    if (size > 0) size = (int)finish(descriptor_write(number, text, (size_t)size));
    process_give_back(text);
    return size;
}

CALL(int, vasprintf, char **out, const char *format, va_list arguments) {
    char *text;
    int size = format_text(&text, format, arguments);
    if (text && (*out = allocate_for_program((size_t)size + 1))) memcpy(*out, text, (size_t)size + 1);
    process_give_back(text);
    return text && *out ? size : -1;
}

CALL(int, vprintf, const char *format, va_list arguments) {
    return simulated_vfprintf(standard_stream(STDOUT_FILENO), format, arguments);
}

/* The body of a function that hands the arguments after `format` on. */
#define WITH_ARGUMENTS(call) \
    va_list arguments; \
    va_start(arguments, format); \
    int result = call; \
    va_end(arguments); \
    return result

/* NAME(first, format, ...) from vNAME(), and the fortified forms of both. */
#define PRINTING_CALLS(name, type) \
    CALL(int, name, type first, const char *format, ...) { \
        WITH_ARGUMENTS(simulated_v##name(first, format, arguments)); \
    } \
    CALL(int, __##name##_chk, type first, int level, const char *format, ...) { \
        (void)level; \
        WITH_ARGUMENTS(simulated_v##name(first, format, arguments)); \
    } \
    CALL(int, __v##name##_chk, type first, int level, const char *format, va_list arguments) { \
        (void)level; \
        return simulated_v##name(first, format, arguments); \
    }

PRINTING_CALLS(fprintf, stream *)
PRINTING_CALLS(dprintf, int)
PRINTING_CALLS(asprintf, char **)

CALL(int, printf, const char *format, ...) {
    WITH_ARGUMENTS(simulated_vprintf(format, arguments));
}

CALL(int, __printf_chk, int level, const char *format, ...) {
    (void)level;
    WITH_ARGUMENTS(simulated_vprintf(format, arguments));
}

void print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    simulated_vfprintf(standard_stream(STDERR_FILENO), format, arguments);
    va_end(arguments);
}

/* The real vfscanf() reads through a real stream with no buffer, and what it puts back is then fetched. */
static ssize_t read_for_scanning(void *cookie, char *bytes, size_t size) {
    stream *self = *(stream **)cookie;
    return self && size ? (ssize_t)stream_read(self, bytes, 1, EOF) : 0;
}

CALL(int, vfscanf, stream *self, const char *format, va_list arguments) {
    stream *source = self;
    FILE *real = must_have(fopencookie(&source, "r", (cookie_io_functions_t){.read = read_for_scanning}));
    setvbuf(real, NULL, _IONBF, 0);
    int result = vfscanf(real, format, arguments);
    source = NULL;
    stream_unread(self, fgetc(real));
    fclose(real);
    return result;
}
ALIAS(__isoc99_vfscanf, vfscanf);

CALL(int, fscanf, stream *self, const char *format, ...) {
    WITH_ARGUMENTS(simulated_vfscanf(self, format, arguments));
}
ALIAS(__isoc99_fscanf, fscanf);
ALIAS(__isoc23_fscanf, fscanf);
