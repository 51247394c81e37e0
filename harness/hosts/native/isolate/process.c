/* How node code ends its process, and what becomes of its signals. */
#include "isolate.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

void __sanitizer_print_stack_trace(void) __attribute__((weak));

/* It is a `crash` finding, which the stack gives its line. */
void STAND_IN(exit)(int status) {
    if (__sanitizer_print_stack_trace) __sanitizer_print_stack_trace();
    fflush(NULL);
    _exit(status);
}
void STAND_IN(_exit)(int status) SAME_AS(anyorder_node_exit);
void STAND_IN(_Exit)(int status) SAME_AS(anyorder_node_exit);
void STAND_IN(quick_exit)(int status) SAME_AS(anyorder_node_exit);

/* A crash runs no destructors. */
int STAND_IN(atexit)(void) {
    return 0;
}
int STAND_IN(__cxa_atexit)(void) SAME_AS(anyorder_node_atexit);
int STAND_IN(at_quick_exit)(void) SAME_AS(anyorder_node_atexit);
int STAND_IN(on_exit)(void) SAME_AS(anyorder_node_atexit);

/* No signal ever comes, so a handler for one need not be set, and must not replace a sanitizer's. */
long STAND_IN(signal)(void) {
    return 0;
}
long STAND_IN(__sysv_signal)(void) SAME_AS(anyorder_node_signal);

int STAND_IN(sigaction)(int number, const struct sigaction *action, struct sigaction *old) {
    (void)number, (void)action;
    if (old) *old = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
}

int STAND_IN(sigprocmask)(int how, const sigset_t *set, sigset_t *old) {
    (void)how, (void)set;
    return old ? sigemptyset(old) : 0;
}
int STAND_IN(pthread_sigmask)(int how, const sigset_t *set, sigset_t *old) SAME_AS(anyorder_node_sigprocmask);

/* These are ways to abort. Any other is meant for a handler. */
int STAND_IN(raise)(int number) {
    for (const int *fatal = (const int[]){SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGKILL, 0};
         *fatal; fatal++)
        if (number == *fatal) return raise(number);
    refuse_call("raise()", "signals are", __builtin_return_address(0));
}
