/* Clocks, sleeps and timer descriptors. */
#include "program/libc/libc.h"

#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>

enum { NS_PER_US = 1000, US_PER_SECOND = 1000000, US_PER_TICK = 10000 };

/* Programs take a monotonic time of 0 for "never". */
#define UPTIME_AT_START_US AO_SECONDS(1000)
#define LONGEST_SECONDS (INT64_C(1) << 34)

bool is_valid_time(const struct timespec *time) {
    return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < (long)NS_PER_US * US_PER_SECOND;
}

bool is_valid_timeval(const struct timeval *time) {
    return time->tv_sec >= 0 && time->tv_usec >= 0 && time->tv_usec < US_PER_SECOND;
}

int64_t microseconds_of(const struct timespec *time) {
    return AO_SECONDS(LESSER(GREATER(time->tv_sec, -1), LONGEST_SECONDS)) +
           (time->tv_nsec + NS_PER_US - 1) / NS_PER_US;
}

int64_t microseconds_of_timeval(const struct timeval *time) {
    return AO_SECONDS(LESSER(time->tv_sec, LONGEST_SECONDS)) + time->tv_usec;
}

struct timespec timespec_of(int64_t microseconds) {
    return (struct timespec){microseconds / US_PER_SECOND, microseconds % US_PER_SECOND * NS_PER_US};
}

struct timeval timeval_of(int64_t microseconds) {
    return (struct timeval){microseconds / US_PER_SECOND, microseconds % US_PER_SECOND};
}

/* -1 if there is no such clock. The processor's time is that since the start. */
static int64_t reading_of(clockid_t clock) {
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI)
        return ao_wall_clock(the_machine->node);
    if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return now_us() - the_process->started_us;
    return clock >= CLOCK_MONOTONIC && clock <= CLOCK_BOOTTIME ? now_us() + UPTIME_AT_START_US : -1;
}

/* Decades stand for "for ever". */
static int64_t deadline_in(int64_t length_us) {
    return length_us > AO_SECONDS(INT64_C(1) << 28) ? NEVER : now_us() + length_us;
}

int64_t deadline_after(const struct timespec *length) {
    return deadline_in(microseconds_of(length));
}

int64_t deadline_at(clockid_t clock, const struct timespec *time) {
    return deadline_in(microseconds_of(time) - reading_of(clock));
}

CALL(int, clock_gettime, clockid_t clock, struct timespec *time) {
    process *self = the_process;
    if (reading_of(clock) < 0) return finish_int(-EINVAL);
    thread_note_poll();
    self->nanoseconds = self->last_read_us == now_us() ? LESSER(self->nanoseconds + 1, NS_PER_US - 1) : 0;
    self->last_read_us = now_us();
    *time = timespec_of(reading_of(clock));
    time->tv_nsec += self->nanoseconds;
    return finish_int(0);
}

CALL(int, clock_getres, clockid_t clock, struct timespec *step) {
    if (step) *step = (struct timespec){0, 1};
    return finish_int(reading_of(clock) < 0 ? -EINVAL : 0);
}

static int64_t read_clock(clockid_t clock) {
    thread_note_poll();
    thread_note_call();
    return reading_of(clock);
}

CALL(int, gettimeofday, struct timeval *time, struct timezone *zone) {
    if (time) *time = timeval_of(read_clock(CLOCK_REALTIME));
    if (zone) *zone = (struct timezone){0};
    return 0;
}

CALL(time_t, time, time_t *out) {
    time_t seconds = read_clock(CLOCK_REALTIME) / US_PER_SECOND;
    if (out) *out = seconds;
    return seconds;
}

CALL(int, timespec_get, struct timespec *time, int base) {
    return base == TIME_UTC && !simulated_clock_gettime(CLOCK_REALTIME, time) ? base : 0;
}

CALL(clock_t, clock, void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

CALL(clock_t, times, struct tms *used) {
    if (used) *used = (struct tms){.tms_utime = simulated_clock() / US_PER_TICK};
    return read_clock(CLOCK_MONOTONIC) / US_PER_TICK;
}

CALL(int, getrusage, int who, struct rusage *usage) {
    if (who != RUSAGE_SELF && who != RUSAGE_CHILDREN && who != RUSAGE_THREAD) return finish_int(-EINVAL);
    *usage = (struct rusage){.ru_utime = timeval_of(who == RUSAGE_CHILDREN ? 0 : simulated_clock())};
    return 0;
}

/* Even a sleep of no length takes time, so that a loop around one ends. */
CALL(int, clock_nanosleep, clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    if (reading_of(clock) < 0 || !is_valid_time(time)) return EINVAL;
    int64_t until_us = flags & TIMER_ABSTIME ? deadline_at(clock, time) : deadline_after(time);
    thread_note_call();
    if (thread_wait_for((thread_wait){"sleep", .until_us = GREATER(until_us, now_us() + 1), BY_ANY_HANDLER,
                                      true, true}) != -EINTR)
        return 0;
    if (left && !(flags & TIMER_ABSTIME))
        *left = until_us == NEVER ? *time : timespec_of(GREATER(until_us - now_us(), 0));
    return EINTR;
}

CALL(int, nanosleep, const struct timespec *length, struct timespec *left) {
    return finish_int(-simulated_clock_nanosleep(CLOCK_MONOTONIC, 0, length, left));
}

CALL(int, usleep, useconds_t length_us) {
    struct timespec length = timespec_of(length_us);
    return simulated_nanosleep(&length, NULL);
}

CALL(unsigned, sleep, unsigned seconds) {
    struct timespec left = {seconds, 0};
    return simulated_nanosleep(&left, &left) ? (unsigned)left.tv_sec : 0;
}

/* ---- timerfd ---- */

typedef struct timer {
    handle handle;
    clockid_t clock;
    int64_t next_us, period_us;
    uint64_t expiries;
} timer;

static timer *up_to_date(handle *self) {
    timer *own = (timer *)self;
    int64_t now = ao_monotonic_clock(self->machine->node);
    if (own->next_us > now) return own;
    int64_t count = own->period_us ? (now - own->next_us) / own->period_us + 1 : 1;
    own->expiries += (uint64_t)count;
    own->next_us = own->period_us ? own->next_us + count * own->period_us : NEVER;
    self->read_edges++;
    return own;
}

static ssize_t read_timer(handle *self, void *bytes, size_t size) {
    timer *own = up_to_date(self);
    if (size < sizeof own->expiries) return -EINVAL;
    if (!own->expiries) return -EAGAIN;
    memcpy(bytes, &own->expiries, sizeof own->expiries);
    own->expiries = 0;
    return sizeof own->expiries;
}

static unsigned poll_timer(handle *self) {
    return up_to_date(self)->expiries ? POLLIN : 0;
}

static int64_t timer_ready_at_us(handle *self) {
    return up_to_date(self)->expiries ? NEVER : ((const timer *)self)->next_us;
}

static const handle_kind timer_kind = {
    .read = read_timer, .poll = poll_timer, .ready_at_us = timer_ready_at_us};

CALL(int, timerfd_create, clockid_t clock, int flags) {
    if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME) ||
        flags & ~(TFD_NONBLOCK | TFD_CLOEXEC))
        return finish_int(-EINVAL);
    timer *made = handle_open(the_machine, &timer_kind, sizeof *made, O_RDWR);
    made->clock = clock, made->next_us = NEVER;
    return finish_int(add_descriptor(&made->handle, flags));
}

CALL(int, timerfd_gettime, int number, struct itimerspec *setting) {
    handle *found = find_handle(number);
    if (!found || found->kind != &timer_kind) return finish_int(found ? -EINVAL : -EBADF);
    const timer *own = up_to_date(found);
    *setting = (struct itimerspec){timespec_of(own->period_us),
                                   timespec_of(own->next_us == NEVER ? 0 : own->next_us - now_us())};
    return 0;
}

CALL(int, timerfd_settime, int number, int flags, const struct itimerspec *setting, struct itimerspec *old) {
    struct itimerspec before;
    if (!is_valid_time(&setting->it_value) || !is_valid_time(&setting->it_interval))
        return finish_int(-EINVAL);
    if (simulated_timerfd_gettime(number, &before)) return -1;
    timer *own = (timer *)find_handle(number);
    const struct timespec *first = &setting->it_value;
    own->next_us = !microseconds_of(first)     ? NEVER
                   : flags & TFD_TIMER_ABSTIME ? deadline_at(own->clock, first)
                                               : deadline_after(first);
    own->period_us = microseconds_of(&setting->it_interval);
    own->expiries = 0;
    if (own->next_us <= now_us()) handle_notify(&own->handle, POLLIN);
    if (old) *old = before;
    return 0;
}
