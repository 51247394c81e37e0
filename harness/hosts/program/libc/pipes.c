/* Pipes and eventfd. */
#include "program/libc/libc.h"

#include <sys/eventfd.h>

enum { PIPE_SIZE = 65536 };

typedef struct pipe_end {
    handle handle;
    struct pipe_end *other; /* NULL once that is closed */
    byte_queue queue;       /* in the end that is read */
} pipe_end;

static ssize_t read_pipe(handle *self, void *bytes, size_t size) {
    pipe_end *end = (pipe_end *)self;
    if (!size || !end->queue.size) return size && end->other ? -EAGAIN : 0;
    if (end->other) handle_notify(&end->other->handle, end->queue.size + PIPE_BUF > PIPE_SIZE ? POLLOUT : 0);
    return (ssize_t)byte_queue_take(&end->queue, bytes, size, false);
}

static ssize_t write_pipe(handle *self, const void *bytes, size_t size) {
    pipe_end *reader = ((pipe_end *)self)->other;
    if (!size || !reader) return size ? -EPIPE : 0;
    size_t room = PIPE_SIZE - reader->queue.size;
    if (!room || (size <= PIPE_BUF && size > room)) return -EAGAIN;
    byte_queue_add(self->machine, &reader->queue, bytes, LESSER(size, room));
    handle_notify(&reader->handle, POLLIN);
    return (ssize_t)LESSER(size, room);
}

static unsigned poll_pipe(handle *self) {
    const pipe_end *end = (const pipe_end *)self;
    if ((self->flags & O_ACCMODE) == O_RDONLY)
        return (end->queue.size ? POLLIN : 0) | (end->other ? 0 : POLLHUP);
    return !end->other ? POLLOUT | POLLERR : end->other->queue.size + PIPE_BUF <= PIPE_SIZE ? POLLOUT : 0;
}

static size_t unread_in_pipe(handle *self) {
    const pipe_end *end = (const pipe_end *)self;
    return end->queue.size + (end->other ? end->other->queue.size : 0);
}

static void close_pipe(handle *self) {
    pipe_end *end = (pipe_end *)self;
    machine_give_back(self->machine, end->queue.bytes);
    if (!end->other) return;
    end->other->other = NULL;
    handle_notify(&end->other->handle, POLLIN | POLLOUT);
}

static const handle_kind pipe_kind = {S_IFIFO,   read_pipe,      write_pipe,
                                      poll_pipe, unread_in_pipe, .close = close_pipe};

CALL(int, pipe2, int numbers[2], int flags) {
    if (flags & ~(O_NONBLOCK | O_CLOEXEC)) return finish_int(-EINVAL);
    pipe_end *reader = handle_open(the_machine, &pipe_kind, sizeof *reader, O_RDONLY);
    pipe_end *writer = handle_open(the_machine, &pipe_kind, sizeof *writer, O_WRONLY);
    reader->other = writer, writer->other = reader;
    return finish_int(add_two_descriptors(&reader->handle, &writer->handle, flags, numbers));
}

CALL(int, pipe, int numbers[2]) {
    return simulated_pipe2(numbers, 0);
}

typedef struct counter {
    handle handle;
    uint64_t value;
    bool is_semaphore;
} counter;

static ssize_t read_counter(handle *self, void *bytes, size_t size) {
    counter *own = (counter *)self;
    uint64_t taken = own->is_semaphore ? 1 : own->value;
    if (size < sizeof taken || !own->value) return size < sizeof taken ? -EINVAL : -EAGAIN;
    memcpy(bytes, &taken, sizeof taken);
    own->value -= taken;
    handle_notify(self, POLLOUT);
    return sizeof taken;
}

static ssize_t write_counter(handle *self, const void *bytes, size_t size) {
    counter *own = (counter *)self;
    uint64_t added = UINT64_MAX;
    if (size >= sizeof added) memcpy(&added, bytes, sizeof added);
    if (added == UINT64_MAX) return -EINVAL;
    if (added >= UINT64_MAX - own->value) return -EAGAIN;
    own->value += added;
    handle_notify(self, POLLIN);
    return sizeof added;
}

static unsigned poll_counter(handle *self) {
    uint64_t value = ((const counter *)self)->value;
    return (value ? POLLIN : 0) | (value < UINT64_MAX - 1 ? POLLOUT : 0);
}

static const handle_kind counter_kind = {.read = read_counter, .write = write_counter, .poll = poll_counter};

CALL(int, eventfd, unsigned value, int flags) {
    if (flags & ~(EFD_NONBLOCK | EFD_CLOEXEC | EFD_SEMAPHORE)) return finish_int(-EINVAL);
    counter *made = handle_open(the_machine, &counter_kind, sizeof *made, O_RDWR);
    made->value = value, made->is_semaphore = flags & EFD_SEMAPHORE;
    return finish_int(add_descriptor(&made->handle, flags));
}

CALL(int, eventfd_read, int number, uint64_t *value) {
    return finish(descriptor_read(number, value, sizeof *value)) < 0 ? -1 : 0;
}

CALL(int, eventfd_write, int number, uint64_t value) {
    return finish(descriptor_write(number, &value, sizeof value)) < 0 ? -1 : 0;
}
