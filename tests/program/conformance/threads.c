/* Threads and their locks. */
#include "show.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/syscall.h>

static pthread_mutex_t mutex;
static pthread_cond_t condition;
static pthread_rwlock_t shared_lock;
static pthread_spinlock_t spin;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t semaphore;
static _Thread_local int own = 5;
static int total, ends[2];
static uint32_t word;
static const struct timespec past = {1, 0};

static long in_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, &result);
    return (long)result;
}

static void say(void *text) {
    puts(text);
}

static void *leave_early(void *argument) {
    pthread_setspecific(key, "a key's destructor");
    pthread_cleanup_push(say, "outer cleanup");
    pthread_cleanup_push(say, "never");
    pthread_cleanup_pop(0);
    pthread_cleanup_push(say, "inner cleanup");
    SHOW(++own + (gettid() != getpid()));
    pthread_exit(argument);
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
}

static void *wait_for_ever(void *unused) {
    int old;
    pthread_cleanup_push(say, "cancelled");
    SHOW(pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &old) + old +
         pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &old) + old);
    pthread_testcancel();
    sem_post(&semaphore);
    read(ends[0], &old, 1);
    pthread_cleanup_pop(0);
    return unused;
}

static void lifetimes(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    struct sched_param parameters;
    char name[16];
    void *result;
    size_t size;
    int policy;
    SHOW(pthread_key_create(&key, say) + pthread_setspecific(key, &own));
    SHOW(in_thread(leave_early, (void *)7) + own + (pthread_getspecific(key) == &own));
    SHOW(pthread_key_delete(key));
    SHOW(pthread_key_delete(key));
    SHOW(pthread_join(pthread_self(), NULL));
    pipe(ends);
    sem_init(&semaphore, 0, 0);
    pthread_create(&thread, NULL, wait_for_ever, NULL);
    sem_wait(&semaphore);
    SHOW(pthread_tryjoin_np(thread, NULL));
    SHOW(pthread_timedjoin_np(thread, NULL, &past));
    SHOW(pthread_setname_np(thread, "a name that is too long"));
    SHOW(pthread_setname_np(thread, "worker") + pthread_getname_np(thread, name, sizeof name) +
         strcmp(name, "worker"));
    SHOW(pthread_getattr_np(thread, &attributes) + pthread_attr_getstacksize(&attributes, &size) +
         (size > 100000));
    SHOW(pthread_getschedparam(thread, &policy, &parameters) +
         pthread_setschedparam(thread, policy, &parameters) + policy);
    SHOW(pthread_setschedparam(thread, SCHED_FIFO, &parameters));
    cpu_set_t processors;
    SHOW(pthread_getaffinity_np(thread, sizeof processors, &processors) +
         pthread_setaffinity_np(thread, sizeof processors, &processors));
    SHOW(pthread_cancel(thread) + pthread_join(thread, &result) + (result == PTHREAD_CANCELED));
    pthread_create(&thread, NULL, wait_for_ever, NULL);
    sem_wait(&semaphore);
    SHOW(pthread_detach(thread));
    SHOW(pthread_join(thread, NULL));
}

static void *try_locks(void *unused) {
    SHOW(pthread_mutex_trylock(&mutex));
    SHOW(pthread_mutex_timedlock(&mutex, &past) + pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &past));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_rwlock_trywrlock(&shared_lock));
    SHOW(pthread_rwlock_timedwrlock(&shared_lock, &past) +
         pthread_rwlock_clockwrlock(&shared_lock, CLOCK_MONOTONIC, &past));
    SHOW(pthread_rwlock_tryrdlock(&shared_lock) + pthread_rwlock_unlock(&shared_lock));
    SHOW(pthread_rwlock_timedrdlock(&shared_lock, &past) + pthread_rwlock_unlock(&shared_lock));
    SHOW(pthread_rwlock_clockrdlock(&shared_lock, CLOCK_MONOTONIC, &past) +
         pthread_rwlock_unlock(&shared_lock));
    SHOW(pthread_spin_trylock(&spin));
    return unused;
}

static void locks(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    SHOW(pthread_mutex_init(&mutex, &attributes) + pthread_mutex_lock(&mutex) +
         pthread_mutex_trylock(&mutex) + pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_destroy(&mutex));
    SHOW(pthread_mutex_unlock(&mutex) + pthread_mutex_destroy(&mutex));
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    SHOW(pthread_mutex_init(&mutex, &attributes) + pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_rwlock_init(&shared_lock, NULL) + pthread_rwlock_wrlock(&shared_lock));
    SHOW(pthread_rwlock_rdlock(&shared_lock));
    SHOW(pthread_rwlock_unlock(&shared_lock) + pthread_rwlock_rdlock(&shared_lock) +
         pthread_spin_init(&spin, 0) + pthread_spin_lock(&spin));
    in_thread(try_locks, NULL);
    SHOW(pthread_rwlock_unlock(&shared_lock) + pthread_rwlock_destroy(&shared_lock) +
         pthread_spin_unlock(&spin) + pthread_spin_destroy(&spin));
    SHOW(pthread_cond_init(&condition, NULL) + pthread_cond_timedwait(&condition, &mutex, &past));
    SHOW(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &past));
    SHOW(pthread_cond_timedwait(&condition, &mutex, &(struct timespec){0, -1}));
    SHOW(pthread_mutex_unlock(&mutex));
    int value;
    SHOW(sem_trywait(&semaphore));
    SHOW(sem_timedwait(&semaphore, &past));
    SHOW(sem_clockwait(&semaphore, CLOCK_MONOTONIC, &past));
    SHOW(sem_post(&semaphore) + sem_getvalue(&semaphore, &value) + value + sem_destroy(&semaphore));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, NULL));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){0, 1000}));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1, NULL));
}

static void slow_start(void) {
    usleep(1000);
    total += 100;
}

static void *work(void *unused) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)unused;
    pthread_once(&once, slow_start);
    long is_chosen = pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
    pthread_mutex_lock(&mutex);
    int before = total;
    sched_yield();
    total = before + 1;
    pthread_cond_signal(&condition);
    pthread_cond_broadcast(&condition);
    pthread_mutex_unlock(&mutex);
    return (void *)is_chosen;
}

static void together(void) {
    pthread_t threads[4];
    long chosen = 0;
    SHOW(pthread_barrier_init(&barrier, NULL, 0));
    pthread_barrier_init(&barrier, NULL, 4);
    for (int at = 0; at < 4; at++) pthread_create(threads + at, NULL, work, NULL);
    settle();
    pthread_mutex_lock(&mutex);
    while (total < 104) pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
    for (int at = 0; at < 4; at++) {
        void *result;
        pthread_join(threads[at], &result);
        chosen += (long)result;
    }
    SHOW(total + chosen + pthread_barrier_destroy(&barrier) + pthread_cond_destroy(&condition));
}

int main(void) {
    lifetimes();
    locks();
    together();
}
