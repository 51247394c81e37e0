/* Making, copying, closing and setting up descriptors. */
#include "machine/net/socket.h"
#include "program/libc/libc.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { LARGE_FILE_FLAG = 0100000, PIPE_SIZE = 65536 };

static bool is_within_limit(int number) {
    return number >= 0 && (rlim_t)number < the_process->file_limit.rlim_cur;
}

static int add_from(int lowest, handle *handle, bool closes_on_exec) {
    int number = descriptors_first_free(&the_process->descriptors, lowest);
    if (is_within_limit(number))
        return descriptors_put(&the_process->descriptors, number, handle, closes_on_exec);
    handle_release(handle);
    return -EMFILE;
}

int add_descriptor(handle *handle, int flags) {
    handle->flags |= flags & O_NONBLOCK;
    return add_from(0, handle, flags & O_CLOEXEC);
}

int add_two_descriptors(handle *first, handle *second, int flags, int numbers[2]) {
    int one = add_descriptor(first, flags), other = add_descriptor(second, flags);
    if (other < 0) descriptors_close(&the_process->descriptors, one);
    if (other < 0) return other;
    numbers[0] = one, numbers[1] = other;
    return 0;
}

int file_of(int number, int if_other, open_file **file) {
    handle *found = find_handle(number);
    return !found ? -EBADF : (*file = as_file(found)) ? 0 : if_other;
}

CALL(int, close, int number) {
    thread_pass_switch("close");
    return finish_int(descriptors_close(&the_process->descriptors, number));
}

CALL(int, close_range, unsigned first, unsigned last, int flags) {
    descriptors *table = &the_process->descriptors;
    for (unsigned number = first; number <= last && number < (unsigned)table->count; number++)
        if (flags & CLOSE_RANGE_CLOEXEC)
            table->items[number].closes_on_exec = true;
        else
            descriptors_close(table, (int)number);
    return finish_int(first > last ? -EINVAL : 0);
}

CALL(void, closefrom, int first) {
    simulated_close_range((unsigned)first, UINT_MAX, 0);
}

int duplicate_to(int number, int wanted, int flags) {
    handle *found = find_handle(number);
    if (!found || !is_within_limit(wanted)) return -EBADF;
    if (number == wanted) return wanted;
    found->references++;
    return descriptors_put(&the_process->descriptors, wanted, found, flags & O_CLOEXEC);
}

CALL(int, dup2, int number, int wanted) {
    return finish_int(duplicate_to(number, wanted, 0));
}

CALL(int, dup3, int number, int wanted, int flags) {
    return finish_int(number == wanted || flags & ~O_CLOEXEC ? -EINVAL : duplicate_to(number, wanted, flags));
}

/* Such a lock keeps out only other processes. */
static int lock_record(handle *handle, int command, struct flock *lock) {
    int access = handle->flags & O_ACCMODE;
    if (lock->l_type != F_RDLCK && lock->l_type != F_WRLCK && lock->l_type != F_UNLCK) return -EINVAL;
    if (command != F_GETLK && lock->l_type != F_UNLCK &&
        access == (lock->l_type == F_RDLCK ? O_WRONLY : O_RDONLY))
        return -EBADF;
    for (const process *each = first_process(the_process->program); each; each = each->next)
        if (each != the_process && !each->has_ended)
            refuse("fcntl for a lock among several processes, which is not simulated");
    if (command == F_GETLK) lock->l_type = F_UNLCK;
    return 0;
}

static int control(int number, int command, void *argument) {
    enum { CHANGEABLE = O_APPEND | O_NONBLOCK | O_DIRECT | O_NOATIME };
    handle *found = find_handle(number);
    int value = (int)(intptr_t)argument;
    if (!found) return -EBADF;
    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        if (!is_within_limit(value)) return -EINVAL;
        found->references++;
        return add_from(value, found, command == F_DUPFD_CLOEXEC);
    case F_GETFD: return the_process->descriptors.items[number].closes_on_exec;
    case F_SETFD: the_process->descriptors.items[number].closes_on_exec = value & FD_CLOEXEC; return 0;
    case F_GETFL: return found->flags | (as_file(found) ? LARGE_FILE_FLAG : 0);
    case F_SETFL:
        if (value & O_ASYNC) refuse("fcntl for O_ASYNC, which is not simulated");
        found->flags = (found->flags & ~CHANGEABLE) | (value & CHANGEABLE);
        return 0;
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW: return lock_record(found, command, argument);
    case F_GETPIPE_SZ: return found->kind->type == S_IFIFO ? PIPE_SIZE : -EBADF;
    case F_SETPIPE_SZ: return found->kind->type != S_IFIFO ? -EBADF : value > PIPE_SIZE ? -EPERM : PIPE_SIZE;
    default: refuse("fcntl with command %d, which is not simulated", command);
    }
}

CALL(int, fcntl, int number, int command, void *argument) {
    return finish_int(control(number, command, argument));
}
ALIAS(fcntl64, fcntl);

CALL(int, dup, int number) {
    return simulated_fcntl(number, F_DUPFD, NULL);
}

CALL(int, lockf, int number, int command) {
    struct flock lock = {.l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK};
    return simulated_fcntl(number, command == F_TEST ? F_GETLK : F_SETLK, &lock);
}
ALIAS(lockf64, lockf);

/* Nothing is a terminal. */
CALL(int, ioctl, int number, unsigned request, int *value) {
    handle *found = find_handle(number);
    if (!found) return finish_int(-EBADF);
    if (request == FIONBIO)
        found->flags = (found->flags & ~O_NONBLOCK) | (*value ? O_NONBLOCK : 0);
    else if (request == FIOCLEX || request == FIONCLEX)
        the_process->descriptors.items[number].closes_on_exec = request == FIOCLEX;
    else if (request == FIONREAD && found->kind->unread)
        *value = (int)found->kind->unread(found);
    else if (request == TIOCOUTQ && as_socket(found))
        *value = 0;
    else if (_IOC_TYPE(request) == 'T' || !as_socket(found))
        return finish_int(-ENOTTY);
    else
        refuse("ioctl with request %#x, which is not simulated", request);
    if (request == FIONREAD) thread_note_poll();
    return finish_int(0);
}

CALL(int, tcgetattr, int number) {
    return finish_int(find_handle(number) ? -ENOTTY : -EBADF);
}

CALL(int, isatty, int number) {
    return simulated_tcgetattr(number) + 1;
}
