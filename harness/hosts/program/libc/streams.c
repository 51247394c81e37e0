/* Opening, buffering, positioning and closing streams. */
#include "program/libc/stream.h"

#include <unistd.h>

enum { UNDECIDED = -1, UNREAD_ROOM = 8 };

static bool is_free(void *wanted) {
    return !((const stream *)wanted)->owner;
}

void stream_lock(stream *self) {
    if (self->owner && self->owner != the_thread)
        thread_wait_for((thread_wait){"flockfile", is_free, self, .until_us = NEVER});
    self->owner = the_thread;
    self->locks++;
}
SIMULATED_CALL(entry_flockfile, "flockfile", stream_lock);

void stream_unlock(stream *self) {
    if (!--self->locks) self->owner = NULL;
}
SIMULATED_CALL(entry_funlockfile, "funlockfile", stream_unlock);

CALL(int, ftrylockfile, stream *self) {
    if (self->owner && self->owner != the_thread) return EBUSY;
    stream_lock(self);
    return 0;
}

static int number_of(const void *cookie) {
    return ((const stream *)cookie)->head._fileno;
}

static ssize_t read_descriptor(void *cookie, char *bytes, size_t size) {
    return finish(descriptor_read(number_of(cookie), bytes, size));
}

static ssize_t write_descriptor(void *cookie, const char *bytes, size_t size) {
    return finish(descriptor_write(number_of(cookie), bytes, size));
}

static int seek_descriptor(void *cookie, off64_t *offset, int whence) {
    return (*offset = finish(descriptor_seek(number_of(cookie), *offset, whence))) < 0 ? -1 : 0;
}

static int close_descriptor(void *cookie) {
    return finish_int(descriptors_close(&the_process->descriptors, number_of(cookie)));
}

/* -1 for a bad mode. */
static int flags_of(const char *mode) {
    int flags = *mode == 'r'   ? O_RDONLY
                : *mode == 'w' ? O_WRONLY | O_CREAT | O_TRUNC
                : *mode == 'a' ? O_WRONLY | O_CREAT | O_APPEND
                               : -1;
    if (flags < 0) return finish_int(-EINVAL);
    if (strchr(mode, '+')) flags = (flags & ~O_ACCMODE) | O_RDWR;
    return flags | (strchr(mode, 'x') ? O_EXCL : 0) | (strchr(mode, 'e') ? O_CLOEXEC : 0);
}

stream *stream_open(void *cookie, const char *mode, cookie_io_functions_t functions) {
    int flags = flags_of(mode);
    if (flags < 0) return NULL;
    stream *made = process_take(sizeof *made);
    made->head._fileno = -1;
    made->functions = functions, made->cookie = cookie, made->flags = flags;
    made->buffering = UNDECIDED, made->capacity = PAGE_BYTES;
    made->next = the_process->libc->streams;
    return the_process->libc->streams = made;
}
SIMULATED_CALL(entry_fopencookie, "fopencookie", stream_open);

static stream *stream_on(int number, const char *mode) {
    stream *made = number < 0 ? NULL
                              : stream_open(NULL, mode,
                                            (cookie_io_functions_t){read_descriptor, write_descriptor,
                                                                    seek_descriptor, close_descriptor});
    if (made) made->cookie = made, made->head._fileno = number;
    return made;
}

void streams_open_standard(void) {
    for (int number = 0; number < 3; number++)
        *program_table()->streams[number] = &stream_on(number, number ? "w" : "r")->head;
    standard_stream(STDERR_FILENO)->buffering = _IONBF;
}

static int open_for(const char *path, const char *mode) {
    int flags = flags_of(mode), number = flags < 0 ? -1 : finish_int(open_at(AT_FDCWD, path, flags, 0666));
    if (number >= 0 && flags & O_APPEND && flags & O_WRONLY) descriptor_seek(number, 0, SEEK_END);
    return number;
}

CALL(stream *, fopen, const char *path, const char *mode) {
    return stream_on(open_for(path, mode), mode);
}
ALIAS(fopen64, fopen);

CALL(stream *, fdopen, int number, const char *mode) {
    handle *found = find_handle(number);
    int flags = flags_of(mode);
    if (flags < 0 || !found) return fail_with(flags < 0 ? EINVAL : EBADF);
    if ((found->flags & O_ACCMODE) != O_RDWR && (found->flags ^ flags) & O_ACCMODE) return fail_with(EINVAL);
    found->flags |= flags & O_APPEND;
    return stream_on(number, mode);
}

CALL(stream *, tmpfile, void) {
    char path[] = "/tmp/tmpfXXXXXX";
    int number = finish_int(open_temporary(path, 0, 0));
    if (number >= 0) name_remove(the_machine, NULL, path, false);
    return stream_on(number, "w+");
}
ALIAS(tmpfile64, tmpfile);

static size_t write_through(stream *self, const char *bytes, size_t size) {
    size_t done = 0;
    for (ssize_t part; done < size; done += (size_t)part) {
        part = self->functions.write ? self->functions.write(self->cookie, bytes + done, size - done) : 0;
        if (part > 0) continue;
        self->head._flags |= _IO_ERR_SEEN;
        break;
    }
    return done;
}

/* What could not be written is dropped, as glibc does. */
static int flush(stream *self) {
    size_t size = self->unwritten;
    self->unwritten = 0;
    return write_through(self, self->buffer, size) == size ? 0 : EOF;
}

static int seek(stream *self, off_t *offset, int whence) {
    return self->functions.seek ? self->functions.seek(self->cookie, offset, whence) : finish_int(-ESPIPE);
}

/* Gives back what has been read ahead, if that can be done. */
static void rewind_unread(stream *self) {
    off_t back = (off_t)self->read_start - (off_t)self->read_end;
    int error = errno;
    if (back && !seek(self, &back, SEEK_CUR)) self->read_start = self->read_end = 0;
    errno = error;
}

/* Output goes to the trace line by line, as to a terminal. */
static bool prepare(stream *self, int wrong_access) {
    if ((self->flags & O_ACCMODE) == wrong_access) {
        self->head._flags |= _IO_ERR_SEEN;
        errno = EBADF;
        return false;
    }
    open_file *file;
    if (self->buffering == UNDECIDED)
        self->buffering = !file_of(self->head._fileno, -EINVAL, &file) && file->inode->device == DEVICE_OUTPUT
                              ? _IOLBF
                              : _IOFBF;
    if (!self->buffer) self->buffer = process_take(self->capacity + UNREAD_ROOM);
    return true;
}

/* Adds to the buffer, which is written whenever more comes than it holds. */
static size_t write_buffered(stream *self, const char *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        if (self->unwritten == self->capacity && flush(self)) break;
        size_t whole = self->unwritten ? 0 : (size - done) / self->capacity * self->capacity;
        size_t part = whole ? write_through(self, bytes + done, whole)
                            : LESSER(size - done, self->capacity - self->unwritten);
        if (!whole) memcpy(self->buffer + self->unwritten, bytes + done, part), self->unwritten += part;
        done += part;
        if (part < whole) break;
    }
    return done;
}

static size_t write_locked(stream *self, const char *bytes, size_t size) {
    if (!prepare(self, O_RDONLY)) return 0;
    rewind_unread(self);
    self->read_start = self->read_end = 0;
    if (self->buffering == _IONBF) return flush(self) ? 0 : write_through(self, bytes, size);
    const char *line_end = self->buffering == _IOLBF ? memrchr(bytes, '\n', size) : NULL;
    size_t lines = line_end ? (size_t)(line_end - bytes) + 1 : 0;
    if (lines && (write_buffered(self, bytes, lines) < lines || flush(self))) return 0;
    return lines + write_buffered(self, bytes + lines, size - lines);
}

size_t stream_write(stream *self, const void *bytes, size_t size) {
    if (!size) return 0;
    stream_lock(self);
    size = write_locked(self, bytes, size);
    stream_unlock(self);
    return size;
}

static bool fill(stream *self, size_t wanted) {
    if (self->read_start < self->read_end) return true;
    if (self->head._flags & _IO_EOF_SEEN || !prepare(self, O_WRONLY) || flush(self)) return false;
    size_t size = self->buffering == _IONBF ? LESSER(wanted, self->capacity) : self->capacity;
    ssize_t got =
        self->functions.read ? self->functions.read(self->cookie, self->buffer + UNREAD_ROOM, size) : 0;
    self->read_start = UNREAD_ROOM, self->read_end = UNREAD_ROOM + (size_t)GREATER(got, 0);
    if (got <= 0) self->head._flags |= got ? _IO_ERR_SEEN : _IO_EOF_SEEN;
    return got > 0;
}

size_t stream_read(stream *self, void *bytes, size_t size, int end) {
    size_t done = 0;
    stream_lock(self);
    for (const char *found = NULL; !found && done < size && fill(self, end == EOF ? size - done : 1);) {
        const char *start = self->buffer + self->read_start;
        size_t part = LESSER(size - done, self->read_end - self->read_start);
        if (end != EOF && (found = memchr(start, end, part))) part = (size_t)(found - start) + 1;
        memcpy((char *)bytes + done, start, part);
        done += part, self->read_start += part;
    }
    stream_unlock(self);
    return done;
}

int stream_unread(stream *self, int byte) {
    if (byte == EOF || !prepare(self, O_WRONLY) || flush(self)) return EOF;
    if (self->read_start == self->read_end) self->read_start = self->read_end = UNREAD_ROOM;
    if (!self->read_start) return EOF;
    self->buffer[--self->read_start] = (char)byte;
    self->head._flags &= ~_IO_EOF_SEEN;
    return (unsigned char)byte;
}

CALL(int, fflush, stream *self) {
    if (!self) return streams_flush_all();
    stream_lock(self);
    rewind_unread(self);
    int result = flush(self);
    stream_unlock(self);
    return result;
}
ALIAS(fflush_unlocked, fflush);

int streams_flush_all(void) {
    int result = 0;
    for (stream *each = the_process->libc->streams; each; each = each->next)
        if (each->unwritten && flush(each)) result = EOF;
    return result;
}

/* The standard ones stay, since programs go on using them. */
CALL(int, fclose, stream *self) {
    int result = simulated_fflush(self);
    if (self->functions.close && self->functions.close(self->cookie)) result = EOF;
    self->head._fileno = -1;
    for (int number = 0; number < 3; number++)
        if (self == standard_stream(number)) return result;
    stream **link = &the_process->libc->streams;
    while (*link && *link != self) link = &(*link)->next;
    if (!*link) process_fail(AO_DIED, "double-free", "%s closed a stream twice", ao_name(the_machine->node));
    *link = self->next;
    process_give_back(self->buffer);
    process_give_back(self);
    return result;
}

CALL(stream *, freopen, const char *path, const char *mode, stream *self) {
    if (!path || self->cookie != self)
        refuse("freopen without a path or for a stream in memory, which is not simulated");
    simulated_fflush(self);
    int number = open_for(path, mode), *own = &self->head._fileno;
    if (number >= 0 && *own < 0) *own = number;
    if (number >= 0) duplicate_to(number, *own, flags_of(mode));
    if (number < 0 || number != *own)
        descriptors_close(&the_process->descriptors, number < 0 ? *own : number);
    if (number < 0) return *own = -1, NULL;
    self->flags = flags_of(mode), self->buffering = UNDECIDED;
    self->head._flags = 0, self->read_start = self->read_end = 0;
    return self;
}
ALIAS(freopen64, freopen);

CALL(int, fseek, stream *self, off_t offset, int whence) {
    if (whence < SEEK_SET || whence > SEEK_END) return finish_int(-EINVAL);
    if (whence == SEEK_CUR) offset -= (off_t)(self->read_end - self->read_start);
    stream_lock(self);
    bool has_failed = flush(self) || seek(self, &offset, whence);
    if (!has_failed) self->read_start = self->read_end = 0, self->head._flags &= ~_IO_EOF_SEEN;
    stream_unlock(self);
    return has_failed ? -1 : 0;
}
ALIAS(fseeko, fseek);
ALIAS(fseeko64, fseek);

CALL(off_t, ftell, stream *self) {
    off_t offset = 0;
    if (seek(self, &offset, self->unwritten && self->flags & O_APPEND ? SEEK_END : SEEK_CUR)) return -1;
    return offset + (off_t)self->unwritten - (off_t)(self->read_end - self->read_start);
}
ALIAS(ftello, ftell);
ALIAS(ftello64, ftell);

CALL(int, fgetpos, stream *self, off_t *position) {
    return (*position = simulated_ftell(self)) < 0 ? -1 : 0;
}
ALIAS(fgetpos64, fgetpos);

CALL(int, fsetpos, stream *self, const off_t *position) {
    return simulated_fseek(self, *position, SEEK_SET);
}
ALIAS(fsetpos64, fsetpos);

CALL(void, clearerr, stream *self) {
    self->head._flags = 0;
}
ALIAS(clearerr_unlocked, clearerr);

CALL(void, rewind, stream *self) {
    simulated_fseek(self, 0, SEEK_SET);
    simulated_clearerr(self);
}

CALL(int, feof, stream *self) {
    return !!(self->head._flags & _IO_EOF_SEEN);
}
ALIAS(feof_unlocked, feof);

CALL(int, ferror, stream *self) {
    return !!(self->head._flags & _IO_ERR_SEEN);
}
ALIAS(ferror_unlocked, ferror);

CALL(int, fileno, stream *self) {
    return self->head._fileno < 0 ? finish_int(-EBADF) : self->head._fileno;
}
ALIAS(fileno_unlocked, fileno);

/* Of the program's own buffer, only the size is used. */
CALL(int, setvbuf, stream *self, const char *buffer, int buffering, size_t size) {
    if ((buffering != _IOFBF && buffering != _IOLBF && buffering != _IONBF) || simulated_fflush(self))
        return EOF;
    self->buffering = buffering;
    if (!buffer || !size || self->read_start < self->read_end) return 0;
    process_give_back(self->buffer);
    self->buffer = NULL, self->capacity = size;
    return 0;
}

CALL(void, setbuffer, stream *self, const char *buffer, size_t size) {
    simulated_setvbuf(self, buffer, buffer ? _IOFBF : _IONBF, size);
}

CALL(void, setbuf, stream *self, const char *buffer) {
    simulated_setbuffer(self, buffer, BUFSIZ);
}

CALL(void, setlinebuf, stream *self) {
    simulated_setvbuf(self, NULL, _IOLBF, 0);
}

CALL(size_t, __fpending, stream *self) {
    return self->unwritten;
}
