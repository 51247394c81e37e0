/* Mutexes, conditions and the like. Each keeps its state in the program's own variable, where zero is the
 * state that the static initializers give. */
#include "program/libc/libc.h"

#include <linux/futex.h>
#include <semaphore.h>

enum { SWITCHES_IN_A_SERIES = 64, MUTEX_TYPE_MASK = 3 };

static int wait_for(const char *call, bool (*is_over)(void *), void *argument, int64_t until_us) {
    return -thread_wait_for((thread_wait){call, is_over, argument, until_us, NOT_BY_SIGNALS, .handle = NULL});
}

/* ---- Mutexes: __nusers is its last user, and __spins counts that one's uses ---- */

CALL(int, pthread_mutex_init, pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    memset(mutex, 0, sizeof(pthread_mutex_t));
    if (attributes) pthread_mutexattr_gettype(attributes, &mutex->__data.__kind);
    return 0;
}

CALL(int, pthread_mutex_destroy, pthread_mutex_t *mutex) {
    return mutex->__data.__owner ? EBUSY : 0;
}

static bool is_unlocked(void *mutex) {
    return !((const pthread_mutex_t *)mutex)->__data.__owner;
}

static int type_of(const pthread_mutex_t *mutex) {
    return mutex->__data.__kind & MUTEX_TYPE_MASK;
}

/* A library may lock its own mutex thousands of times for one user, which is a thread or whoever holds one
 * outer mutex. Only the first of such a series are points for a switch. */
static void pass_switch(pthread_mutex_t *mutex) {
    unsigned user = the_thread->locks_held ? (unsigned)(uintptr_t)the_thread->outer_lock | 1U << 31
                                           : (unsigned)the_thread->id;
    if (mutex->__data.__nusers != user) mutex->__data.__spins = 0;
    mutex->__data.__nusers = user;
    if (mutex->__data.__spins == SWITCHES_IN_A_SERIES) return;
    mutex->__data.__spins++;
    thread_pass_switch("pthread_mutex_lock");
}

static int acquire(pthread_mutex_t *mutex, int64_t until_us) {
    if (!is_unlocked(mutex) &&
        thread_wait_for((thread_wait){"pthread_mutex_lock", is_unlocked, mutex, until_us, .mutex = mutex}))
        return ETIMEDOUT;
    mutex->__data.__owner = the_thread->id;
    if (!the_thread->locks_held++) the_thread->outer_lock = mutex;
    return 0;
}

static int lock(pthread_mutex_t *mutex, int64_t until_us) {
    if (mutex->__data.__owner == the_thread->id && type_of(mutex) == PTHREAD_MUTEX_RECURSIVE) {
        mutex->__data.__count++;
        return 0;
    }
    if (mutex->__data.__owner == the_thread->id && type_of(mutex) == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
    if (the_process->thread_count > 1) {
        pass_switch(mutex);
        thread_note_call();
    }
    return acquire(mutex, until_us);
}

CALL(int, pthread_mutex_lock, pthread_mutex_t *mutex) {
    return lock(mutex, NEVER);
}

CALL(int, pthread_mutex_trylock, pthread_mutex_t *mutex) {
    if (!lock(mutex, 0)) return 0;
    thread_note_poll();
    return EBUSY;
}

CALL(int, pthread_mutex_clocklock, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until) {
    return is_unlocked(mutex) || is_valid_time(until) ? lock(mutex, deadline_at(clock, until)) : EINVAL;
}

CALL(int, pthread_mutex_timedlock, pthread_mutex_t *mutex, const struct timespec *until) {
    return simulated_pthread_mutex_clocklock(mutex, CLOCK_REALTIME, until);
}

CALL(int, pthread_mutex_unlock, pthread_mutex_t *mutex) {
    bool checks_owner =
        type_of(mutex) == PTHREAD_MUTEX_RECURSIVE || type_of(mutex) == PTHREAD_MUTEX_ERRORCHECK;
    if (checks_owner && mutex->__data.__owner != the_thread->id) return EPERM;
    if (mutex->__data.__count) {
        mutex->__data.__count--;
        return 0;
    }
    if (mutex->__data.__owner == the_thread->id && the_thread->locks_held) the_thread->locks_held--;
    mutex->__data.__owner = 0;
    return 0;
}

/* ---- Conditions, and futexes: a list of those who wait, oldest first ---- */

typedef struct waiter {
    const void *address;
    bool is_woken;
    struct waiter *next;
} waiter;

static bool is_woken(void *self) {
    return ((const waiter *)self)->is_woken;
}

static int wait_in_list(thread_wait wait, waiter **list, const void *address) {
    waiter self = {address, false, NULL}, **link = list;
    while (*link) link = &(*link)->next;
    *link = &self;
    wait.is_over = is_woken, wait.argument = &self;
    int result = thread_wait_for(wait);
    if (self.is_woken) return 0;
    for (link = list; *link != &self;) link = &(*link)->next;
    *link = self.next;
    return result;
}

static int wake_in_list(waiter **link, const void *address, int most) {
    int woken = 0;
    while (*link && woken < most) {
        if ((*link)->address != address) {
            link = &(*link)->next;
            continue;
        }
        (*link)->is_woken = ++woken;
        *link = (*link)->next;
    }
    return woken;
}

typedef struct condition {
    waiter *waiters;
    clockid_t clock;
} condition;

CALL(int, pthread_cond_init, condition *self, const pthread_condattr_t *attributes) {
    *self = (condition){0};
    if (attributes) pthread_condattr_getclock(attributes, &self->clock);
    return 0;
}

static bool has_no_waiters(void *self) {
    return !((const condition *)self)->waiters;
}

CALL(int, pthread_cond_destroy, condition *self) {
    return wait_for("pthread_cond_destroy", has_no_waiters, self, NEVER);
}

CALL(int, pthread_cond_signal, condition *self) {
    wake_in_list(&self->waiters, NULL, 1);
    return 0;
}

CALL(int, pthread_cond_broadcast, condition *self) {
    wake_in_list(&self->waiters, NULL, INT_MAX);
    return 0;
}

/* A thread that is cancelled here has the mutex again when its cleanup runs. */
static int wait_for_condition(condition *self, pthread_mutex_t *mutex, int64_t until_us) {
    if (until_us <= now_us()) thread_note_poll();
    int error = simulated_pthread_mutex_unlock(mutex);
    if (error) return error;
    error = -wait_in_list((thread_wait){"pthread_cond_wait", .until_us = until_us, .wakes_at_cancel = true},
                          &self->waiters, NULL);
    lock(mutex, NEVER);
    if (thread_must_end(the_thread)) thread_exit(PTHREAD_CANCELED);
    return error;
}

CALL(int, pthread_cond_wait, condition *self, pthread_mutex_t *mutex) {
    return wait_for_condition(self, mutex, NEVER);
}

CALL(int, pthread_cond_clockwait, condition *self, pthread_mutex_t *mutex, clockid_t clock,
     const struct timespec *until) {
    return is_valid_time(until) ? wait_for_condition(self, mutex, deadline_at(clock, until)) : EINVAL;
}

CALL(int, pthread_cond_timedwait, condition *self, pthread_mutex_t *mutex, const struct timespec *until) {
    return simulated_pthread_cond_clockwait(self, mutex, self->clock, until);
}

long futex_call(const uint32_t *word, int operation, uint32_t value, const struct timespec *time) {
    int command = operation & FUTEX_CMD_MASK;
    waiter **list = &the_process->libc->futex_waiters;
    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET)
        return wake_in_list(list, word, (int)LESSER(value, INT_MAX));
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        refuse("futex with the operation %d, which is not simulated", command);
    if (*word != value) return finish(-EAGAIN);
    int64_t until_us =
        !time ? NEVER
        : command == FUTEX_WAIT
            ? deadline_after(time)
            : deadline_at(operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, time);
    return finish(wait_in_list((thread_wait){"futex", .until_us = until_us}, list, word));
}

/* ---- Locks for readers and writers ---- */

typedef struct shared_lock {
    pid_t writer;
    unsigned readers;
} shared_lock;

CALL(int, pthread_rwlock_init, shared_lock *self) {
    *self = (shared_lock){0};
    return 0;
}
ALIAS(pthread_rwlock_destroy, pthread_rwlock_init);

static bool may_read(void *self) {
    return !((const shared_lock *)self)->writer;
}

static bool may_write(void *self) {
    return may_read(self) && !((const shared_lock *)self)->readers;
}

static int lock_shared(shared_lock *self, bool writes, int64_t until_us) {
    const char *call = writes ? "pthread_rwlock_wrlock" : "pthread_rwlock_rdlock";
    if (self->writer == the_thread->id) return until_us ? EDEADLK : EBUSY;
    thread_pass_switch(call);
    if (wait_for(call, writes ? may_write : may_read, self, until_us)) {
        thread_note_poll();
        return until_us ? ETIMEDOUT : EBUSY;
    }
    if (writes) self->writer = the_thread->id;
    self->readers += !writes;
    return 0;
}

CALL(int, pthread_rwlock_rdlock, shared_lock *self) {
    return lock_shared(self, false, NEVER);
}

CALL(int, pthread_rwlock_wrlock, shared_lock *self) {
    return lock_shared(self, true, NEVER);
}

CALL(int, pthread_rwlock_tryrdlock, shared_lock *self) {
    return lock_shared(self, false, 0);
}

CALL(int, pthread_rwlock_trywrlock, shared_lock *self) {
    return lock_shared(self, true, 0);
}

CALL(int, pthread_rwlock_clockrdlock, shared_lock *self, clockid_t clock, const struct timespec *until) {
    return lock_shared(self, false, deadline_at(clock, until) | 1);
}

CALL(int, pthread_rwlock_clockwrlock, shared_lock *self, clockid_t clock, const struct timespec *until) {
    return lock_shared(self, true, deadline_at(clock, until) | 1);
}

CALL(int, pthread_rwlock_timedrdlock, shared_lock *self, const struct timespec *until) {
    return simulated_pthread_rwlock_clockrdlock(self, CLOCK_REALTIME, until);
}

CALL(int, pthread_rwlock_timedwrlock, shared_lock *self, const struct timespec *until) {
    return simulated_pthread_rwlock_clockwrlock(self, CLOCK_REALTIME, until);
}

CALL(int, pthread_rwlock_unlock, shared_lock *self) {
    if (!self->writer && self->readers) self->readers--;
    self->writer = 0;
    return 0;
}

/* ---- Spin locks, once and barriers ---- */

static bool is_zero(void *word) {
    return !*(const int *)word;
}

CALL(int, pthread_spin_unlock, int *self) {
    return *self = 0;
}
ALIAS(pthread_spin_init, pthread_spin_unlock);
ALIAS(pthread_spin_destroy, pthread_spin_unlock);

CALL(int, pthread_spin_lock, int *self) {
    thread_pass_switch("pthread_spin_lock");
    wait_for("pthread_spin_lock", is_zero, self, NEVER);
    *self = 1;
    return 0;
}

CALL(int, pthread_spin_trylock, int *self) {
    if (!*self) return !(*self = 1);
    thread_note_poll();
    return EBUSY;
}

enum { ONCE_RUNNING = 1, ONCE_DONE };

static bool is_not_running(void *once) {
    return *(const pthread_once_t *)once != ONCE_RUNNING;
}

static void end_once(pthread_once_t **once) {
    if (**once == ONCE_RUNNING) **once = 0;
}

/* If the function throws, it is another caller's turn. */
CALL(int, pthread_once, pthread_once_t *once, void (*function)(void)) {
    if (*once == ONCE_RUNNING) wait_for("pthread_once", is_not_running, once, NEVER);
    if (*once == ONCE_DONE) return 0;
    __attribute__((cleanup(end_once))) pthread_once_t *running = once;
    *running = ONCE_RUNNING;
    function();
    *running = ONCE_DONE;
    return 0;
}

typedef struct barrier {
    waiter *waiters;
    unsigned count, arrived;
} barrier;

CALL(int, pthread_barrier_init, barrier *self, const pthread_barrierattr_t *attributes, unsigned count) {
    (void)attributes;
    *self = (barrier){.count = count};
    return count ? 0 : EINVAL;
}

CALL(int, pthread_barrier_destroy, barrier *self) {
    return self->arrived ? EBUSY : 0;
}

CALL(int, pthread_barrier_wait, barrier *self) {
    if (++self->arrived < self->count)
        return wait_in_list((thread_wait){"pthread_barrier_wait", .until_us = NEVER}, &self->waiters, NULL);
    self->arrived = 0;
    wake_in_list(&self->waiters, NULL, INT_MAX);
    return PTHREAD_BARRIER_SERIAL_THREAD;
}

/* ---- Semaphores ---- */

CALL(int, sem_init, int *count, int is_shared, unsigned value) {
    (void)is_shared;
    *count = (int)value;
    return (int)finish(value > SEM_VALUE_MAX ? -EINVAL : 0);
}

CALL(int, sem_destroy, int *count) {
    return *count = 0;
}

CALL(int, sem_post, int *count) {
    if (*count == SEM_VALUE_MAX) return (int)finish(-EOVERFLOW);
    ++*count;
    return 0;
}

CALL(int, sem_getvalue, const int *count, int *value) {
    *value = *count;
    return 0;
}

static bool is_positive(void *count) {
    return !is_zero(count);
}

static int take_one(int *count, int64_t until_us) {
    thread_pass_switch("sem_wait");
    int result = thread_wait_for((thread_wait){"sem_wait", is_positive, count, until_us,
                                               until_us == NEVER ? UNLESS_RESTARTED : BY_ANY_HANDLER,
                                               .is_cancellable = until_us});
    *count -= !result;
    return (int)finish(result && !until_us ? -EAGAIN : result);
}

CALL(int, sem_wait, int *count) {
    return take_one(count, NEVER);
}

CALL(int, sem_trywait, int *count) {
    return take_one(count, 0);
}

CALL(int, sem_clockwait, int *count, clockid_t clock, const struct timespec *until) {
    return is_valid_time(until) ? take_one(count, deadline_at(clock, until) | 1) : (int)finish(-EINVAL);
}

CALL(int, sem_timedwait, int *count, const struct timespec *until) {
    return simulated_sem_clockwait(count, CLOCK_REALTIME, until);
}
