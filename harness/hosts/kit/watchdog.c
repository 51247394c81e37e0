/* A timer on the process's CPU time. libFuzzer has the one on the wall clock. */
#include "kit/watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/time.h>

enum { PERIOD_US = 20000 };

static void (*interrupt)(void *watched);
static void *volatile watched;
static volatile sig_atomic_t is_same_call;

static void tick(int signal) {
    (void)signal;
    if (is_same_call && watched) interrupt(watched);
    is_same_call = true;
}

static void set_timer(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, PERIOD_US}, {0, PERIOD_US}}, NULL);
}

/* A child does not inherit the timer. It sets its own when it needs one, since one that it kept through an
 * exec() would end the new program. */
static void forget_timer(void) {
    interrupt = NULL;
}

void watchdog_start(void (*given)(void *watched)) {
    static bool is_installed;
    if (interrupt) return;
    interrupt = given;
    if (!is_installed) {
        sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
        is_installed = !pthread_atfork(NULL, NULL, forget_timer);
    }
    set_timer();
}

void *watchdog_watch(void *next) {
    void *before = watched;
    is_same_call = false;
    watched = next;
    return before;
}
