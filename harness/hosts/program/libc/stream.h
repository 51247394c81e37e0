/* The program's FILE. The real one would keep its buffers and its list outside the program's memory. */
#ifndef PROGRAM_STREAM_H
#define PROGRAM_STREAM_H

#include "program/libc/libc.h"

/* The macros of <stdio.h> read `head`. They find its buffer empty and full, and so call for each byte. */
typedef struct stream {
    FILE head; /* NOLINT(cert-fio38-c,misc-non-copyable-objects) */
    cookie_io_functions_t functions;
    void *cookie;
    int flags;     /* as for open() */
    int buffering; /* _IOFBF and the like, or -1 until that is decided */
    char *buffer;
    size_t capacity, unwritten;
    size_t read_start, read_end;
    const thread *owner;
    unsigned locks;
    struct stream *next;
} stream;

/* These two lock it, and set its flags and errno as fread() and fwrite() do. */
size_t stream_write(stream *self, const void *bytes, size_t size);
/* It stops after the byte `end`, unless that is EOF. */
size_t stream_read(stream *self, void *bytes, size_t size, int end);
int stream_unread(stream *self, int byte);
void stream_lock(stream *self);
void stream_unlock(stream *self);

/* NULL with EINVAL for a bad mode. */
stream *stream_open(void *cookie, const char *mode, cookie_io_functions_t functions);

static inline stream *standard_stream(int number) {
    return (stream *)*program_table()->streams[number];
}

#endif
