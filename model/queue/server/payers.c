/* The threads that pay for jobs that are done. */
#include "queued.h"

#include <poll.h>
#include <pthread.h>

enum { PAYERS = 2, RETRY_MS = 100 };

#define MARK "UPDATE jobs SET state = 'paid' WHERE id = %ld"
#define PAY "INSERT INTO ledger SELECT id, amount FROM jobs WHERE id = %ld"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static long wakes;

void payers_wake(void) {
    pthread_mutex_lock(&mutex);
    wakes++;
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&mutex);
}

static bool take_first(long id, long amount, void *found) {
    (void)amount;
    *(long *)found = id;
    return false;
}

static bool pay(long id) {
    if (has_bug("lock-let-go")) {
        store_unlock();
        store_lock();
    }
    if (has_bug("two-commits")) return store_change(MARK, id) && store_change(PAY, id);
    return store_change(MARK ";" PAY, id, id);
}

static void pay_all(void) {
    for (;;) {
        long id = 0;
        store_lock();
        bool went_well = store_read("SELECT id, amount FROM jobs WHERE state = 'done'", take_first, &id) &&
                         (!id || pay(id));
        store_unlock();
        if (went_well && !id) return;
        if (!went_well) poll(NULL, 0, RETRY_MS);
    }
}

static void *run_payer(void *unused) {
    for (long seen = 0;;) {
        pay_all();
        pthread_mutex_lock(&mutex);
        while (wakes == seen) pthread_cond_wait(&woken, &mutex);
        seen = wakes;
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

void payers_start(void) {
    pthread_t thread;
    for (int at = 0; at < PAYERS; at++) pthread_create(&thread, NULL, run_payer, NULL);
}
