/* Clocks, sleeps and timers. A real wait may be longer than asked, so only lower bounds are shown. */
#include "show.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void ignore(int number) {
    (void)number;
}

static void reading(void) {
    struct timespec first, second;
    struct timeval coarse;
    struct rusage usage;
    SHOW(clock_gettime(99, &first));
    SHOW(clock_getres(CLOCK_MONOTONIC, &first) + first.tv_sec);
    SHOW(clock_getres(99, &first));
    SHOW(timespec_get(&first, TIME_UTC) + gettimeofday(&coarse, NULL) +
         (labs(coarse.tv_sec - first.tv_sec) < 9) + (labs(time(NULL) - first.tv_sec) < 9));
    SHOW(clock_gettime(CLOCK_BOOTTIME, &second) + (second.tv_sec > 0));
    SHOW((clock() >= 0) + (times(&(struct tms){0}) > 0) + getrusage(RUSAGE_SELF, &usage));
    SHOW(getrusage(99, &usage));
    for (long start = now_ms(); now_ms() < start + 20;) continue;
}

static void sleeping(void) {
    long start = now_ms();
    struct timespec until, left = {0};
    SHOW(usleep(5000) + nanosleep(&(struct timespec){0, 5000000}, NULL) + sleep(0) +
         (now_ms() - start >= 10));
    SHOW(nanosleep(&(struct timespec){0, 1000000000}, NULL));
    SHOW(clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){-1, 0}, NULL));
    clock_gettime(CLOCK_REALTIME, &until);
    SHOW(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL));
    signal(SIGALRM, ignore);
    SHOW(setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL));
    SHOW(nanosleep(&(struct timespec){100, 0}, &left));
    SHOW((left.tv_sec > 50) + (sleep(100) > 50));
    struct itimerval timer;
    SHOW(getitimer(ITIMER_REAL, &timer) + timer.it_interval.tv_usec);
    SHOW(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000000}}, NULL));
    alarm(100);
    SHOW(alarm(0) > 90);
}

static void descriptors(void) {
    uint64_t count = 0;
    struct itimerspec setting = {{0, 10000000}, {0, 10000000}};
    SHOW(timerfd_create(99, 0));
    int timer = SHOW(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK));
    SHOW(read(timer, &count, 8));
    SHOW(write(timer, &count, 8));
    SHOW(timerfd_settime(0, 0, &setting, NULL));
    SHOW(timerfd_settime(timer, 0, &setting, NULL));
    usleep(35000);
    SHOW(events_of(timer));
    SHOW(read(timer, &count, 4));
    SHOW(read(timer, &count, 8) + (count >= 3));
    SHOW(poll(&(struct pollfd){timer, POLLIN, 0}, 1, -1));
    SHOW(timerfd_gettime(timer, &setting) + setting.it_interval.tv_nsec);
    SHOW(timerfd_settime(timer, 0, &(struct itimerspec){0}, NULL) + events_of(timer));
    SHOW(timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = {0, 1}}, NULL) +
         fcntl(timer, F_SETFL, 0));
    SHOW(read(timer, &count, 8) + count);
}

int main(void) {
    reading();
    sleeping();
    descriptors();
}
