/* Signals, children and the ways to end. */
#include "show.h"

#include <assert.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile sig_atomic_t taken;
static int ends[2];

static void take(int number) {
    taken += number;
    write(ends[1], "s", 1);
}

static void soon(int flags) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = take, .sa_flags = flags}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
}

static void signals(void) {
    char byte;
    sigset_t set, none, pending;
    siginfo_t information;
    int number;
    pipe(ends);
    soon(SA_RESTART);
    SHOW(read(ends[0], &byte, 1));
    soon(SA_RESETHAND);
    SHOW(read(ends[0], &byte, 1));
    SHOW(signal(SIGALRM, SIG_DFL) == SIG_DFL);
    soon(SA_RESTART);
    SHOW(poll(NULL, 0, -1));
    soon(SA_RESTART);
    SHOW(pause());
    SHOW(signal(SIGKILL, take));
    SHOW(sigaction(99, NULL, NULL));
    SHOW(kill(getpid(), 99));
    SHOW(kill(getpid(), 0) + raise(SIGWINCH) + (int)NAMED("sigignore", SIGUSR2) + raise(SIGUSR2));
    sigemptyset(&none);
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, take);
    taken = 0;
    SHOW(sigprocmask(99, &set, NULL));
    SHOW(sigprocmask(SIG_BLOCK, &set, NULL) + raise(SIGUSR1) + raise(SIGUSR1) + taken + sigpending(&pending) +
         sigismember(&pending, SIGUSR1));
    SHOW(sigsuspend(&none));
    SHOW(taken);
    SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));
    SHOW(kill(getpid(), SIGUSR1) + sigwaitinfo(&set, &information) + (information.si_pid == getpid()));
    SHOW(pthread_kill(pthread_self(), SIGUSR1) + sigwait(&set, &number) + number);
    struct signalfd_siginfo record;
    int reader = signalfd(-1, &set, SFD_NONBLOCK);
    SHOW(signalfd(0, &set, 0));
    SHOW(read(reader, &record, sizeof record));
    SHOW(kill(getpid(), SIGUSR1) + events_of(reader) + read(reader, &record, sizeof record) +
         record.ssi_signo);
    SHOW(raise(SIGUSR1) + pthread_sigmask(SIG_UNBLOCK, &set, NULL) + taken);
    stack_t stack;
    SHOW(sigaltstack(NULL, &stack) + stack.ss_flags);
}

static void at_exit(void) {
    puts("at exit");
}

static void in_child(void) {
    taken = 77;
}

static pid_t start(void) {
    fflush(stdout);
    return fork();
}

static void children(void) {
    int status = 0, *counter = calloc(1, sizeof *counter);
    char byte;
    pid_t parent = getpid(), child;
    SHOW(wait(&status));
    pthread_atfork(NULL, NULL, in_child);
    pipe(ends);
    if (!(child = start())) {
        atexit(at_exit);
        SHOW((getppid() == parent) + (getpid() != parent) + taken + ++*counter + (setsid() == getpid()));
        read(ends[0], &byte, 1);
        exit(259);
    }
    int early = waitpid(child, &status, WNOHANG);
    write(ends[1], "g", 1);
    SHOW((waitpid(child, &status, 0) == child) + status + *counter + early);
    SHOW(kill(child, 0));
    if (!start()) _exit(4);
    SHOW((wait3(&status, 0, NULL) > 0) + status);
    if (!start()) _Exit(5);
    SHOW((wait4(-1, &status, 0, &(struct rusage){0}) > 0) + status);
    if (!(child = start())) pause();
    SHOW(kill(child, SIGKILL) + (wait(&status) == child) + status);
    close(ends[0]);
    if (!start()) write(ends[1], "broken", 6);
    SHOW((wait(&status) > 0) + status + (getpgrp() > 0));
}

/* These two are findings in the simulation, so another test calls them. */
int main(int count, char **arguments) {
    assert(count == 1);
    if (!arguments) abort();
    signals();
    children();
    atexit(at_exit);
}
