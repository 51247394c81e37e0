/* Child processes that never outlive their parent, and pages that they share with it. */
#include "worker/child.h"

#include "base/clock.h"
#include "base/memory.h"
#include "worker/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT_SIZE = 1 << 16, CANNOT_RUN = 127 };

volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) {
    if (interrupted && signal_number == SIGINT) _exit(128 + SIGINT);
    interrupted = 1;
}

void interrupts_catch(void) {
    struct sigaction action = {.sa_handler = note_interrupt}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, a search must outlive its terminal. */
    if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

void limit_own_memory(void) {
    struct rlimit limit;
    if (program_is_sanitized() || getrlimit(RLIMIT_DATA, &limit)) return;
    limit.rlim_cur = MIN(limit.rlim_cur, (rlim_t)4 << 30);
    setrlimit(RLIMIT_DATA, &limit);
}

bool command_exists(const char *command) {
    text candidate = {0};
    bool found = false;
    for (const char *path = getenv("PATH"); path && *path && !found; path += *path == ':') {
        size_t size = strcspn(path, ":");
        text_cut(&candidate, 0);
        text_format(&candidate, "%.*s/%s", (int)size, path, command);
        found = !access(candidate.bytes, X_OK);
        path += size;
    }
    text_free(&candidate);
    return found;
}

/* A group of its own keeps the terminal's Ctrl-C from reaching it: the parent decides how it ends. */
_Noreturn static void become(const child_config *config, int output, pid_t parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, config->death_signal ? config->death_signal : SIGKILL);
    if (getppid() != parent) _exit(CANNOT_RUN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(config->output_path ? open(config->output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                             : output,
         STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    for (size_t at = 0; at < COUNT_OF(config->inherited); at++)
        if (config->inherited[at]) fcntl(config->inherited[at], F_SETFD, 0);
    for (const char *const *setting = config->environment; setting && *setting; setting++)
        putenv((char *)*setting);
    if (config->argv) {
        execvp(config->argv[0], (char *const *)config->argv);
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", config->argv[0], strerror(errno));
    } else {
        /* A test framework's handlers would take a crash for a failed test, and go on with the next one here.
         */
        for (const int *fatal_signal = (const int[]){SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGABRT, 0};
             *fatal_signal; fatal_signal++)
            signal(*fatal_signal, SIG_DFL);
        config->run(config->user);
    }
    _exit(CANNOT_RUN);
}

bool child_start(child *child, const child_config *config, problem *problem) {
    int output[2];
    if (pipe2(output, O_CLOEXEC)) return problem_set(problem, "cannot make a pipe: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    if (!pid) become(config, output[1], parent);
    int error = errno;
    close(output[1]);
    if (pid < 0) {
        close(output[0]);
        return problem_set(problem, "cannot start a process: %s", strerror(error));
    }
    setpgid(pid, pid);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    child->pid = pid;
    child->output = output[0];
    text_cut(&child->tail, 0);
    return true;
}

bool child_drain(child *child) {
    char piece[KEPT_OUTPUT_SIZE];
    ssize_t size = child->pid ? read(child->output, piece, sizeof piece) : 0;
    if (size <= 0) return size < 0;
    text *tail = &child->tail;
    if (tail->size > (size_t)2 * KEPT_OUTPUT_SIZE) {
        memmove(tail->bytes, tail->bytes + tail->size - KEPT_OUTPUT_SIZE, KEPT_OUTPUT_SIZE);
        text_cut(tail, KEPT_OUTPUT_SIZE);
    }
    for (ssize_t at = 0; at < size; at++)
        if (!piece[at]) piece[at] = ' ';
    text_add_bytes(tail, piece, (size_t)size);
    return true;
}

/* It is left to be waited for, so that its id cannot go to another process before its group is killed. */
bool child_has_ended(child *child) {
    siginfo_t ended = {0};
    return !child->pid || waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) ||
           ended.si_pid;
}

void child_stop(child *child, int signal_number, double patience_seconds) {
    if (!child->pid) return;
    if (signal_number) kill(child->pid, signal_number);
    for (double end = clock_seconds() + patience_seconds; !child_has_ended(child) && clock_seconds() < end;) {
        bool open = child_drain(child);
        poll(&(struct pollfd){.fd = open ? child->output : -1, .events = POLLIN}, 1, 1);
    }
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR) continue;
    child_drain(child);
    close(child->output);
    child->pid = 0;
}

void child_free(child *child) {
    child_stop(child, 0, 0);
    text_free(&child->tail);
}

page page_open(int descriptor) {
    struct stat status;
    void *bytes = fstat(descriptor, &status)
                      ? MAP_FAILED
                      : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED) fatal("cannot map shared memory: %s", strerror(errno));
    return (page){bytes, (size_t)status.st_size, descriptor};
}

page page_create(size_t size) {
    int descriptor = memfd_create("anyorder", MFD_CLOEXEC);
    if (descriptor < 0 || ftruncate(descriptor, (off_t)size))
        fatal("cannot make shared memory: %s", strerror(errno));
    return page_open(descriptor);
}

void page_free(page *page) {
    if (!page->bytes) return;
    munmap(page->bytes, page->size);
    close(page->descriptor);
    *page = (struct page){0};
}
