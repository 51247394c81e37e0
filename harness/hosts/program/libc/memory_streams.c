/* Streams on memory: fmemopen() and open_memstream(). */
#include "program/libc/stream.h"

typedef struct memory_file {
    char *bytes;
    size_t capacity, size, offset;
    bool appends, owns_bytes;
    char **told_bytes; /* with `told_size`, if it grows */
    size_t *told_size;
} memory_file;

static ssize_t read_memory(void *cookie, char *bytes, size_t size) {
    memory_file *self = cookie;
    size = LESSER(size, self->size - LESSER(self->offset, self->size));
    memcpy(bytes, self->bytes + self->offset, size);
    self->offset += size;
    return (ssize_t)size;
}

static bool grow(memory_file *self, size_t size) {
    if (size >= self->capacity) {
        char *grown = program_table()->reallocate(self->bytes, 2 * size + 1);
        if (!grown) return false;
        memset(grown + self->capacity, 0, 2 * size + 1 - self->capacity);
        *self->told_bytes = self->bytes = grown;
        self->capacity = 2 * size + 1;
    }
    *self->told_size = size;
    return true;
}

static ssize_t write_memory(void *cookie, const char *bytes, size_t size) {
    memory_file *self = cookie;
    if (self->appends) self->offset = self->size;
    if (self->told_bytes && !grow(self, self->offset + size)) return -1;
    if (!(size = LESSER(size, self->capacity - self->offset))) return finish(-ENOSPC);
    memcpy(self->bytes + self->offset, bytes, size);
    self->offset += size;
    if (self->offset > self->size && self->offset < self->capacity) self->bytes[self->offset] = 0;
    self->size = GREATER(self->size, self->offset);
    return (ssize_t)size;
}

static int seek_memory(void *cookie, off64_t *offset, int whence) {
    memory_file *self = cookie;
    *offset += (off64_t)(whence == SEEK_CUR ? self->offset : whence == SEEK_END ? self->size : 0);
    if (*offset < 0 || (self->told_bytes ? !grow(self, (size_t)*offset) : (size_t)*offset > self->capacity))
        return finish_int(-EINVAL);
    self->offset = (size_t)*offset;
    return 0;
}

static int close_memory(void *cookie) {
    memory_file *self = cookie;
    if (self->owns_bytes) process_give_back(self->bytes);
    process_give_back(self);
    return 0;
}

static stream *open_memory(const char *mode, memory_file **file) {
    stream *made = stream_open(NULL, mode,
                               (cookie_io_functions_t){read_memory, write_memory, seek_memory, close_memory});
    if (made) made->cookie = *file = process_take(sizeof **file);
    return made;
}

CALL(stream *, fmemopen, char *bytes, size_t size, const char *mode) {
    memory_file *file;
    stream *made = open_memory(mode, &file);
    if (!made) return NULL;
    *file = (memory_file){bytes ? bytes : process_take(size), size, .appends = *mode == 'a',
                          .owns_bytes = !bytes};
    if (*mode == 'w' && strchr(mode, '+') && size) *file->bytes = 0;
    file->size = *mode == 'r' ? size : file->appends ? strnlen(file->bytes, size) : 0;
    file->offset = file->appends ? file->size : 0;
    return made;
}

CALL(stream *, open_memstream, char **bytes, size_t *size) {
    memory_file *file;
    stream *made = open_memory("w", &file);
    if (!made) return NULL;
    file->told_bytes = bytes, file->told_size = size;
    return grow(file, 0) ? made : NULL;
}
