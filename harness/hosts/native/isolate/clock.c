/* Clocks and sleeps for node code, on its own node's clocks. */
#include "isolate.h"

#include <anyorder/blocking.h>

#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Code often takes a monotonic time of 0 for "never". */
#define UPTIME_AT_START_US AO_SECONDS(1000)

static int64_t now_us(clockid_t clock) {
    isolate_required("time");
    bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
                       clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI;
    return is_calendar ? ao_wall_clock(ao_self()) : ao_monotonic_clock(ao_self()) + UPTIME_AT_START_US;
}

time_t STAND_IN(time)(time_t *copy) {
    time_t seconds = now_us(CLOCK_REALTIME) / 1000000;
    if (copy) *copy = seconds;
    return seconds;
}

int STAND_IN(clock_gettime)(clockid_t clock, struct timespec *time) {
    int64_t time_us = now_us(clock);
    *time = (struct timespec){time_us / 1000000, time_us % 1000000 * 1000};
    return 0;
}

int STAND_IN(clock_getres)(clockid_t clock, struct timespec *resolution) {
    (void)clock;
    if (resolution) *resolution = (struct timespec){0, 1000};
    return 0;
}

int STAND_IN(timespec_get)(struct timespec *time, int base) {
    STAND_IN(clock_gettime)(CLOCK_REALTIME, time);
    return base;
}

int STAND_IN(gettimeofday)(struct timeval *time, struct timezone *zone) {
    int64_t time_us = now_us(CLOCK_REALTIME);
    if (time) *time = (struct timeval){time_us / 1000000, time_us % 1000000};
    if (zone) *zone = (struct timezone){0};
    return 0;
}

clock_t STAND_IN(clock)(void) {
    return now_us(CLOCK_MONOTONIC);
}

/* libstdc++'s std::chrono::system_clock::now() and steady_clock::now(), in nanoseconds. */
int64_t STAND_IN(_ZNSt6chrono3_V212system_clock3nowEv)(void) {
    return now_us(CLOCK_REALTIME) * 1000;
}

int64_t STAND_IN(_ZNSt6chrono3_V212steady_clock3nowEv)(void) {
    return now_us(CLOCK_MONOTONIC) * 1000;
}

/* libc++'s, whose system clock counts microseconds. */
int64_t STAND_IN(_ZNSt3__16chrono12system_clock3nowEv)(void) {
    return now_us(CLOCK_REALTIME);
}

int64_t STAND_IN(_ZNSt3__16chrono12steady_clock3nowEv)(void) {
    return now_us(CLOCK_MONOTONIC) * 1000;
}

static int sleep_for(int64_t duration_us) {
    ao_sleep_at((ao_site){0}, ao_self(), duration_us);
    return 0;
}

/* Only a time that would overflow is cut, and to one that still lies beyond the end of any run. */
static int64_t to_us(const struct timespec *time) {
    const int64_t most_seconds = INT64_C(1) << 40;
    return AO_SECONDS(time->tv_sec < most_seconds ? time->tv_sec : most_seconds) +
           (time->tv_nsec + 999) / 1000;
}

unsigned STAND_IN(sleep)(unsigned seconds) {
    return (unsigned)sleep_for(AO_SECONDS(seconds));
}

int STAND_IN(usleep)(useconds_t duration_us) {
    return sleep_for(duration_us);
}

int STAND_IN(nanosleep)(const struct timespec *duration) {
    return sleep_for(to_us(duration));
}

int STAND_IN(thrd_sleep)(const struct timespec *duration) SAME_AS(anyorder_node_nanosleep);

/* libc++'s std::this_thread::sleep_for(). */
void STAND_IN(_ZNSt3__111this_thread9sleep_forERKNS_6chrono8durationIxNS_5ratioILl1ELl1000000000EEEEE)(
    const int64_t *duration_ns) {
    sleep_for(*duration_ns / 1000 + (*duration_ns % 1000 > 0));
}

int STAND_IN(clock_nanosleep)(clockid_t clock, int flags, const struct timespec *time) {
    return sleep_for(to_us(time) - (flags & TIMER_ABSTIME ? now_us(clock) : 0));
}

int STAND_IN(sched_yield)(void) {
    return sleep_for(AO_MS(1));
}
int STAND_IN(thrd_yield)(void) SAME_AS(anyorder_node_sched_yield);
