/* The ways to a call that do not name it at link time: syscall() and dlsym(). */
#include "program/libc/libc.h"

#include <dlfcn.h>
#include <sys/syscall.h>

#define SAME(name) \
    { SYS_##name, #name, false }
#define SAME_SIZED(name) \
    { SYS_##name, #name, true }

/* Those whose function takes the same arguments. One without a name is missing, as on an older kernel. */
static const struct {
    long number;
    const char *name;
    bool gives_long;
} known[] = {SAME_SIZED(read),
             SAME_SIZED(write),
             SAME_SIZED(getrandom),
             SAME_SIZED(copy_file_range),
             SAME_SIZED(readlink),
             SAME_SIZED(preadv),
             SAME_SIZED(pwritev),
             SAME_SIZED(mmap),
             SAME(munmap),
             SAME(open),
             SAME(openat),
             SAME(close),
             SAME(gettid),
             SAME(getpid),
             SAME(clock_gettime),
             SAME(gettimeofday),
             SAME(statx),
             SAME(accept4),
             SAME(pipe2),
             SAME(dup3),
             SAME(sendmmsg),
             SAME(recvmmsg),
             SAME(renameat2),
             SAME(sched_yield),
             SAME(fsync),
             SAME(fdatasync),
             SAME(fallocate),
             SAME(sync_file_range),
             SAME(close_range),
             SAME(epoll_create1),
             SAME(epoll_ctl),
             SAME(epoll_wait),
             SAME(epoll_pwait),
             {SYS_eventfd2, "eventfd", false},
             {.number = SYS_io_uring_setup},
             {.number = SYS_membarrier},
             {.number = SYS_rseq},
             {.number = SYS_pidfd_open},
             {.number = SYS_memfd_create},
             {.number = SYS_get_mempolicy},
             {.number = SYS_getcpu}};

CALL(long, syscall, long number, void *first, long second, long third, void *fourth, long fifth, long sixth) {
    if (number == SYS_futex) return futex_call(first, (int)second, (uint32_t)third, fourth);
    for (size_t at = 0; at < COUNT_OF(known); at++) {
        if (known[at].number != number) continue;
        if (!known[at].name) return finish(-ENOSYS);
        long result = ((long (*)(void *, long, long, void *, long, long))simulated_function(known[at].name))(
            first, second, third, fourth, fifth, sixth);
        return known[at].gives_long ? result : (int)result;
    }
    refuse("syscall for number %ld, which is not simulated", number);
}

CALL(void *, dlopen, const char *path) {
    if (path) refuse("dlopen for %s, but loading code is not simulated. Link it into the program", path);
    return the_process->program->code->library;
}
SUCCEEDS(dlclose);

/* What is not simulated is not found, and nor are the program's own names. */
CALL(uintptr_t, dlsym, void *library, const char *name) {
    (void)library;
    uintptr_t address = (uintptr_t)simulated_function(name);
    if (!address && name_is_pure(name)) address = (uintptr_t)dlsym(RTLD_DEFAULT, name);
    the_process->libc->has_missed_symbol = !address;
    return address;
}

CALL(const char *, dlerror, void) {
    bool has_missed = the_process->libc->has_missed_symbol;
    the_process->libc->has_missed_symbol = false;
    return has_missed ? "undefined symbol" : NULL;
}
