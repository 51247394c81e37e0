/* Reading and writing through descriptors, and the waiting that goes with it. */
#include "machine/net/socket.h"
#include "program/libc/libc.h"

#include <unistd.h>

typedef struct failed_attempt {
    const attempt *attempt;
    uint64_t changes;
} failed_attempt;

static bool is_worth_repeating(void *failed) {
    const failed_attempt *self = failed;
    return the_machine->state.changes != self->changes &&
           handle_poll(self->attempt->handle) & (self->attempt->events | POLLERR | POLLHUP);
}

ssize_t attempt_until_ready(const attempt *self) {
    handle *handle = self->handle;
    ssize_t result = self->try(self);
    if (result != -EAGAIN || self->never_waits || handle->flags & O_NONBLOCK) return result;
    const network_socket *socket = as_socket(handle);
    int64_t timeout_us = !socket                 ? 0
                         : self->events & POLLIN ? socket->read_timeout_us
                                                 : socket->write_timeout_us;
    failed_attempt failed = {self, 0};
    thread_wait wait = {self->call,
                        is_worth_repeating,
                        &failed,
                        timeout_us ? now_us() + timeout_us : NEVER,
                        timeout_us ? BY_ANY_HANDLER : UNLESS_RESTARTED,
                        true,
                        .wakes_at_cancel = true,
                        .handle = handle};
    int error = 0;
    handle->references++;
    while (result == -EAGAIN && !error && !thread_must_end(the_thread)) {
        failed.changes = the_machine->state.changes;
        if (!(error = thread_wait_for(wait)) && !thread_must_end(the_thread)) result = self->try(self);
    }
    handle_release(handle);
    if (result == -EAGAIN && thread_must_end(the_thread)) thread_exit(PTHREAD_CANCELED);
    return error == -EINTR ? error : result;
}

ssize_t attempt_until_whole(attempt rest) {
    size_t done = 0;
    ssize_t result;
    rest.handle->references++;
    while ((result = attempt_until_ready(&rest)) > 0) {
        done += (size_t)result;
        if ((size_t)result >= rest.size || rest.never_waits || rest.handle->flags & O_NONBLOCK) break;
        rest.bytes = (char *)rest.bytes + result, rest.size -= (size_t)result;
    }
    handle_release(rest.handle);
    return done ? (ssize_t)done : result;
}

ssize_t signal_broken_pipe(ssize_t result) {
    if (result == -EPIPE) signal_raise(SIGPIPE);
    return result;
}

static ssize_t try_read(const attempt *self) {
    return self->handle->kind->read(self->handle, self->bytes, self->size);
}

static ssize_t try_write(const attempt *self) {
    return self->handle->kind->write(self->handle, self->bytes, self->size);
}

static device device_of(handle *handle) {
    return as_file(handle) ? as_file(handle)->inode->device : NO_DEVICE;
}

/* NULL if it is not open for that. */
static handle *handle_unless(int number, int access) {
    handle *found = find_handle(number);
    return found && (found->flags & O_ACCMODE) != access && !(found->flags & O_PATH) ? found : NULL;
}

static ssize_t read_device(device device, void *bytes, size_t size) {
    if (device == DEVICE_ZERO) memset(bytes, 0, size);
    if (device == DEVICE_RANDOM) process_random(bytes, size);
    return device == DEVICE_ZERO || device == DEVICE_RANDOM ? (ssize_t)size : 0;
}

ssize_t descriptor_read(int number, void *bytes, size_t size) {
    thread_pass_switch("read");
    handle *found = handle_unless(number, O_WRONLY);
    if (!found || !found->kind->read) return found ? -EINVAL : -EBADF;
    if (device_of(found)) return read_device(device_of(found), bytes, size);
    ssize_t result = attempt_until_ready(&(attempt){"read", found, try_read, POLLIN, bytes, .size = size});
    if (!result) thread_note_poll();
    return result;
}

ssize_t descriptor_write(int number, const void *bytes, size_t size) {
    handle *found = find_handle(number);
    if (found && !device_of(found)) thread_pass_switch("write");
    if (!(found = handle_unless(number, O_RDONLY)) || !found->kind->write) return found ? -EINVAL : -EBADF;
    if (device_of(found) == DEVICE_OUTPUT) process_write_output(bytes, size);
    if (device_of(found)) return (ssize_t)size;
    if (as_file(found)) return found->kind->write(found, bytes, size);
    return signal_broken_pipe(
        attempt_until_whole((attempt){"write", found, try_write, POLLOUT, (void *)bytes, .size = size}));
}

CALL(ssize_t, read, int number, void *bytes, size_t size) {
    return finish(descriptor_read(number, bytes, size));
}
ALIAS(__read_chk, read);

CALL(ssize_t, write, int number, const void *bytes, size_t size) {
    return finish(descriptor_write(number, bytes, size));
}

off_t descriptor_seek(int number, off_t offset, int whence) {
    open_file *file;
    int error = file_of(number, -ESPIPE, &file);
    if (error || file->inode->device) return error;
    off_t size = (off_t)file->inode->size;
    if (whence < SEEK_SET || whence > SEEK_HOLE) return -EINVAL;
    if (whence >= SEEK_DATA && (offset < 0 || offset >= size)) return -ENXIO;
    if (whence == SEEK_HOLE) offset = size;
    if (__builtin_add_overflow(offset,
                               whence == SEEK_CUR   ? (off_t)file->offset
                               : whence == SEEK_END ? size
                                                    : 0,
                               &offset) ||
        offset < 0)
        return -EINVAL;
    return (off_t)(file->offset = (size_t)offset);
}

CALL(off_t, lseek, int number, off_t offset, int whence) {
    return finish(descriptor_seek(number, offset, whence));
}
ALIAS(lseek64, lseek);

static int file_at(int number, off_t offset, int wrong_access, open_file **file) {
    int error = offset < 0 ? -EINVAL : file_of(number, -ESPIPE, file);
    return error ? error : handle_unless(number, wrong_access) ? 0 : -EBADF;
}

static ssize_t read_at(int number, void *bytes, size_t size, off_t offset) {
    open_file *file;
    thread_pass_switch("read");
    int error = file_at(number, offset, O_WRONLY, &file);
    if (error) return error;
    return file->inode->device ? read_device(file->inode->device, bytes, size)
                               : file_read_at(file->inode, bytes, size, (size_t)offset);
}

static ssize_t write_at(int number, const void *bytes, size_t size, off_t offset) {
    open_file *file;
    thread_pass_switch("write");
    int error = file_at(number, offset, O_RDONLY, &file);
    if (error) return error;
    if (file->inode->device) return descriptor_write(number, bytes, size);
    return file_write_at(file, bytes, size,
                         file->handle.flags & O_APPEND ? file->inode->size : (size_t)offset);
}

CALL(ssize_t, pread, int number, void *bytes, size_t size, off_t offset) {
    return finish(read_at(number, bytes, size, offset));
}
ALIAS(pread64, pread);
ALIAS(__pread_chk, pread);
ALIAS(__pread64_chk, pread);

CALL(ssize_t, pwrite, int number, const void *bytes, size_t size, off_t offset) {
    return finish(write_at(number, bytes, size, offset));
}
ALIAS(pwrite64, pwrite);

char *parts_join(const struct iovec *parts, size_t count, bool copies, size_t *size) {
    *size = 0;
    if (count > IOV_MAX) return NULL;
    for (size_t at = 0; at < count; at++)
        if (__builtin_add_overflow(*size, parts[at].iov_len, size) || *size > INT_MAX) return NULL;
    char *joined = process_take(*size), *end = joined;
    for (size_t at = 0; at < count && copies; at++)
        if (parts[at].iov_len) end = mempcpy(end, parts[at].iov_base, parts[at].iov_len);
    return joined;
}

void parts_fill(const struct iovec *parts, const char *bytes, size_t size) {
    for (size_t part; size; parts++, bytes += part, size -= part)
        if ((part = LESSER(size, parts->iov_len))) memcpy(parts->iov_base, bytes, part);
}

/* At the descriptor's own offset if `offset` is NULL. */
static ssize_t move_parts(int number, const struct iovec *parts, int count, const off_t *offset,
                          bool writes) {
    size_t size;
    char *joined = parts_join(parts, (size_t)count, writes, &size);
    if (!joined) return finish(-EINVAL);
    ssize_t result =
        writes   ? offset ? write_at(number, joined, size, *offset) : descriptor_write(number, joined, size)
          : offset ? read_at(number, joined, size, *offset)
                 : descriptor_read(number, joined, size);
    if (!writes && result > 0) parts_fill(parts, joined, (size_t)result);
    process_give_back(joined);
    return finish(result);
}

CALL(ssize_t, readv, int number, const struct iovec *parts, int count) {
    return move_parts(number, parts, count, NULL, false);
}

CALL(ssize_t, writev, int number, const struct iovec *parts, int count) {
    return move_parts(number, parts, count, NULL, true);
}

CALL(ssize_t, preadv, int number, const struct iovec *parts, int count, off_t offset) {
    return move_parts(number, parts, count, &offset, false);
}
ALIAS(preadv64, preadv);

CALL(ssize_t, pwritev, int number, const struct iovec *parts, int count, off_t offset) {
    return move_parts(number, parts, count, &offset, true);
}
ALIAS(pwritev64, pwritev);

CALL(ssize_t, copy_file_range, int from, off_t *from_offset, int to, off_t *to_offset, size_t size) {
    open_file *source;
    int error = file_of(from, -EINVAL, &source);
    if (error) return finish(error);
    off_t offset = from_offset ? *from_offset : (off_t)source->offset;
    char *bytes = process_take(size = LESSER(size, source->inode->size));
    ssize_t result = read_at(from, bytes, size, offset);
    if (result >= 0)
        result = to_offset ? write_at(to, bytes, (size_t)result, *to_offset)
                           : descriptor_write(to, bytes, (size_t)result);
    process_give_back(bytes);
    if (result > 0 && to_offset) *to_offset += result;
    if (result > 0 && from_offset) *from_offset += result;
    if (result > 0 && !from_offset) descriptor_seek(from, result, SEEK_CUR);
    return finish(result);
}

CALL(ssize_t, sendfile, int to, int from, off_t *offset, size_t size) {
    return simulated_copy_file_range(from, offset, to, NULL, size);
}
ALIAS(sendfile64, sendfile);
