/* Calls that reach outside the simulation. Node code may hold them, but making one is a mistake in the model.
 */
#include "isolate.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void __sanitizer_symbolize_pc(void *address, const char *format, char *out, size_t size)
    __attribute__((weak));
void __sanitizer_print_stack_trace(void) __attribute__((weak));

/* Only a sanitized build knows. */
static ao_site site_of(void *caller) {
    char place[1024] = {0};
    if (__sanitizer_symbolize_pc) __sanitizer_symbolize_pc(caller, "%l %s", place, sizeof place - 1);
    char *file;
    int line = (int)strtol(place, &file, 10);
    return (ao_site){line ? ao_intern(file + 1) : NULL, line};
}

/* The caller would take any result badly, and may try again for ever; so its process ends here. The mistake
 * has been noted, and stands. */
static long refuse(const char *function, const char *what, void *caller) {
    ao_end_run(site_of(caller), AO_MISTAKE, NULL,
               "%s called %s, and %s not simulated: name it, or a function that calls it, after WRAP in "
               "anyorder_add_model(), and define ao_wrap_NAME in the model",
               ao_self() ? ao_name(ao_self()) : "node code", function, what);
    fprintf(stderr, "node code called %s, and %s not simulated\n", function, what);
    fflush(NULL);
    _exit(2);
}

#define REFUSE_AS(name, shown, what) \
    long STAND_IN(name)(void) { \
        return refuse(shown, what, __builtin_return_address(0)); \
    }
#define REFUSE(name, what) REFUSE_AS(name, #name "()", what)

#define SOCKET(name) REFUSE(name, "sockets are")
#define DESCRIPTOR(name) REFUSE(name, "file descriptors are")
#define FILES(name) REFUSE(name, "files are")
#define THREAD(name) REFUSE(name, "threads are")
#define PROCESS(name) REFUSE(name, "other processes are")
#define SIGNAL(name) REFUSE(name, "signals are")
#define ENVIRONMENT(name) REFUSE(name, "changes to the environment are")

/* clang-format off */
SOCKET(socket) SOCKET(socketpair) SOCKET(bind) SOCKET(listen) SOCKET(accept) SOCKET(accept4) SOCKET(connect)
SOCKET(send) SOCKET(sendto) SOCKET(sendmsg) SOCKET(sendmmsg) SOCKET(recv) SOCKET(recvfrom) SOCKET(recvmsg)
SOCKET(recvmmsg) SOCKET(shutdown) SOCKET(setsockopt) SOCKET(getsockopt) SOCKET(getaddrinfo) SOCKET(gethostbyname)

DESCRIPTOR(read) DESCRIPTOR(readv) DESCRIPTOR(pread) DESCRIPTOR(pread64) DESCRIPTOR(writev) DESCRIPTOR(pwrite)
DESCRIPTOR(pwrite64) DESCRIPTOR(close) DESCRIPTOR(dup) DESCRIPTOR(dup2) DESCRIPTOR(pipe) DESCRIPTOR(pipe2)
DESCRIPTOR(fcntl) DESCRIPTOR(fcntl64) DESCRIPTOR(ioctl) DESCRIPTOR(poll) DESCRIPTOR(ppoll) DESCRIPTOR(select)
DESCRIPTOR(pselect) DESCRIPTOR(epoll_create) DESCRIPTOR(epoll_create1) DESCRIPTOR(epoll_ctl) DESCRIPTOR(epoll_wait)
DESCRIPTOR(epoll_pwait) DESCRIPTOR(eventfd) DESCRIPTOR(timerfd_create) DESCRIPTOR(signalfd) DESCRIPTOR(mmap)
DESCRIPTOR(mmap64) DESCRIPTOR(syscall)

FILES(open) FILES(open64) FILES(openat) FILES(openat64) FILES(creat) FILES(creat64) FILES(fopen) FILES(fopen64)
FILES(freopen) FILES(freopen64) FILES(fdopen) FILES(tmpfile) FILES(mkstemp) FILES(opendir) FILES(mkdir) FILES(rmdir)
FILES(rename) FILES(remove) FILES(unlink) FILES(truncate) FILES(chdir) FILES(fsync) FILES(fdatasync) FILES(shm_open)
REFUSE_AS(_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode, "std::ifstream", "files are")
REFUSE_AS(_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode, "std::ofstream", "files are")
REFUSE_AS(_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode, "std::fstream", "files are")

THREAD(pthread_create) THREAD(pthread_join) THREAD(pthread_cond_wait) THREAD(pthread_cond_timedwait)
THREAD(pthread_cond_clockwait) THREAD(pthread_key_create) THREAD(sem_wait) THREAD(sem_timedwait) THREAD(thrd_create)
THREAD(cnd_wait) THREAD(cnd_timedwait) THREAD(clone)
REFUSE_AS(_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE, "std::thread", "threads are")
REFUSE_AS(_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE, "std::condition_variable::wait()", "threads are")
REFUSE_AS(_ZNSt13random_device9_M_getvalEv, "std::random_device", "the machine's entropy is")

PROCESS(fork) PROCESS(vfork) PROCESS(daemon) PROCESS(system) PROCESS(popen) PROCESS(posix_spawn) PROCESS(posix_spawnp)
PROCESS(execl) PROCESS(execlp) PROCESS(execv) PROCESS(execve) PROCESS(execvp) PROCESS(wait) PROCESS(waitpid)
PROCESS(dlopen)

SIGNAL(kill) SIGNAL(alarm) SIGNAL(pause) SIGNAL(setitimer) SIGNAL(timer_create) SIGNAL(sigwait) SIGNAL(sigsuspend)

ENVIRONMENT(setenv) ENVIRONMENT(putenv) ENVIRONMENT(unsetenv) ENVIRONMENT(clearenv)
    /* clang-format on */

    ssize_t STAND_IN(write)(int descriptor, const void *bytes, size_t size) {
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) return write(descriptor, bytes, size);
    return refuse("write()", "file descriptors are", __builtin_return_address(0));
}

/* It is a `crash` finding, which the stack gives its line. */
void STAND_IN(exit)(int status) {
    if (__sanitizer_print_stack_trace) __sanitizer_print_stack_trace();
    fflush(NULL);
    _exit(status);
}
void STAND_IN(_exit)(int status) __attribute__((alias("anyorder_node_exit")));
void STAND_IN(_Exit)(int status) __attribute__((alias("anyorder_node_exit")));

/* No signal ever comes, so a handler for one need not be set, and must not replace a sanitizer's. */
long STAND_IN(signal)(void) {
    return 0;
}
long STAND_IN(sigaction)(void) __attribute__((alias("anyorder_node_signal")));
long STAND_IN(__sysv_signal)(void) __attribute__((alias("anyorder_node_signal")));
