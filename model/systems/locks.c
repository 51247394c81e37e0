/* Workers take turns to update a balance under a lock. Sessions expire, so the storage checks fences. */
#include "systems.h"

#define SESSION_US AO_SECONDS(6)
#define KEEP_ALIVE_US AO_MS(1500)
#define WORK_US AO_SECONDS(2)
#define RETRY_US AO_MS(500)

enum { WORKERS = 3, JOBS = 2, MAX_BACK_OFF = 3, NOBODY = -1 };

static const char *const workers[WORKERS] = {"worker1", "worker2", "worker3"};

struct service {
    struct {
        int holder, fence;
    } lock; /* stored */
    int waiting, queue[WORKERS];
};

struct access {
    int fence, job, balance;
};

struct storage {
    int fence, balance;
    int last_job[WORKERS];
};

enum phase { IDLE, ACQUIRING, READING, WORKING, WRITING };

struct worker {
    enum phase phase;
    struct access access;
    int retries;
};

/* ---- The lock service ---- */

static void start_service(ao_node *node) {
    struct service *service = ao_state(node);
    if (!load(node, &service->lock, sizeof service->lock)) service->lock.holder = NOBODY;
    if (service->lock.holder != NOBODY) restart_timer(node, "Expire", SESSION_US);
}

static void send_grant(ao_node *node, const struct service *service) {
    if (service->lock.holder == NOBODY) return;
    ao_send(node, workers[service->lock.holder], "Grant", &service->lock.fence, sizeof service->lock.fence);
    restart_timer(node, "Expire", SESSION_US);
}

static void pick_holder(ao_node *node, struct service *service) {
    ao_timer_cancel(node, .name = "Expire");
    service->lock.holder = NOBODY;
    if (!service->waiting) return;
    service->lock.holder = service->queue[0];
    service->lock.fence++;
    memmove(service->queue, service->queue + 1, --service->waiting * sizeof *service->queue);
}

static void pass_on(ao_node *node, struct service *service) {
    pick_holder(node, service);
    save(node, &service->lock, sizeof service->lock);
    send_grant(node, service);
}

static void on_expire(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct service *service = ao_state(node);
    if (planted("grant-before-store")) {
        pick_holder(node, service);
        send_grant(node, service);
        save(node, &service->lock, sizeof service->lock);
    } else {
        pass_on(node, service);
    }
}

/* It names the last fence that the worker used, so that a lost release does not get it the same again. */
static void on_acquire(ao_node *node, const ao_message *message) {
    struct service *service = ao_state(node);
    int rank = rank_of(message->from), place = 0;
    bool holds = rank == service->lock.holder;
    if (holds && AO_PAYLOAD(message, int) < service->lock.fence) {
        send_grant(node, service);
        return;
    }
    while (place < service->waiting && service->queue[place] != rank) place++;
    if (place == service->waiting) service->queue[service->waiting++] = rank;
    if (holds || service->lock.holder == NOBODY) pass_on(node, service);
}

static bool is_from_holder(const struct service *service, const ao_message *message) {
    return rank_of(message->from) == service->lock.holder && AO_PAYLOAD(message, int) == service->lock.fence;
}

static void on_keep_alive(ao_node *node, const ao_message *message) {
    if (is_from_holder(ao_state(node), message)) restart_timer(node, "Expire", SESSION_US);
}

static void on_release(ao_node *node, const ao_message *message) {
    if (is_from_holder(ao_state(node), message)) pass_on(node, ao_state(node));
}

/* ---- The storage ---- */

static void start_storage(ao_node *node) {
    load(node, ao_state(node), sizeof(struct storage));
}

static void on_read(ao_node *node, const ao_message *message) {
    struct storage *storage = ao_state(node);
    struct access access = AO_PAYLOAD(message, struct access);
    if (access.fence > storage->fence) {
        storage->fence = access.fence;
        if (!planted("read-fence-not-stored")) save(node, storage, sizeof *storage);
    }
    access.balance = storage->balance;
    ao_send(node, message->from, access.fence < storage->fence ? "Fenced" : "Balance", &access,
            sizeof access);
}

static void on_write(ao_node *node, const ao_message *message) {
    struct storage *storage = ao_state(node);
    struct access access = AO_PAYLOAD(message, struct access);
    int *last_job = &storage->last_job[rank_of(message->from)];
    if (access.job > *last_job && access.fence >= storage->fence) {
        ao_assert(access.balance == storage->balance + 1, "no update is lost", "%s writes %d over %d",
                  message->from, access.balance, storage->balance);
        storage->fence = access.fence;
        storage->balance = access.balance;
        *last_job = access.job;
        save(node, storage, sizeof *storage);
    }
    ao_send(node, message->from, access.job > *last_job ? "Fenced" : "Written", &access, sizeof access);
}

static void storage_fields(ao_node *node, ao_fields *out) {
    const struct storage *storage = ao_state(node);
    show(out, "fence", storage->fence);
    ao_field_int(out, "balance", storage->balance);
}

/* ---- Workers ---- */

static void on_retry(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct worker *worker = ao_state(node);
    if (worker->phase == ACQUIRING)
        ao_send(node, "service", "Acquire", &worker->access.fence, sizeof worker->access.fence);
    else
        ao_send(node, "storage", worker->phase == READING ? "Read" : "Write", &worker->access,
                sizeof worker->access);
    restart_timer(node, "Retry", RETRY_US << lesser(worker->retries++, MAX_BACK_OFF));
}

static void enter(ao_node *node, struct worker *worker, enum phase phase) {
    worker->phase = phase;
    worker->retries = 0;
    ao_timer_cancel(node, .name = "Retry");
    if (phase == WORKING) restart_timer(node, "Worked", WORK_US);
    if (phase != WORKING && phase != IDLE) on_retry(node, NULL);
}

static bool is_idle(ao_node *node, const ao_message *command) {
    (void)command;
    return ((const struct worker *)ao_state(node))->phase == IDLE;
}

static void on_job(ao_node *node, const ao_message *command) {
    (void)command;
    struct worker *worker = ao_state(node);
    worker->access.job++;
    enter(node, worker, ACQUIRING);
}

static void on_grant(ao_node *node, const ao_message *message) {
    struct worker *worker = ao_state(node);
    if (worker->phase != ACQUIRING || AO_PAYLOAD(message, int) <= worker->access.fence) return;
    worker->access.fence = AO_PAYLOAD(message, int);
    restart_timer(node, "Renew", KEEP_ALIVE_US);
    enter(node, worker, READING);
}

static void on_renew(ao_node *node, const ao_message *timer) {
    const struct worker *worker = ao_state(node);
    if (worker->phase <= ACQUIRING) return;
    ao_send(node, "service", "KeepAlive", &worker->access.fence, sizeof worker->access.fence);
    restart_timer(node, timer->type, KEEP_ALIVE_US);
}

static void on_worked(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct worker *worker = ao_state(node);
    worker->access.balance++;
    enter(node, worker, WRITING);
}

static void on_storage_reply(ao_node *node, const ao_message *message) {
    struct worker *worker = ao_state(node);
    struct access access = AO_PAYLOAD(message, struct access);
    if (access.fence != worker->access.fence || (worker->phase != READING && worker->phase != WRITING))
        return;
    if (!strcmp(message->type, "Fenced")) {
        enter(node, worker, ACQUIRING);
    } else if (!strcmp(message->type, "Written")) {
        ao_send(node, "service", "Release", &access.fence, sizeof access.fence);
        enter(node, worker, IDLE);
    } else if (worker->phase == READING) {
        worker->access.balance = access.balance;
        enter(node, worker, WORKING);
    }
}

void locks_setup(ao_world *world) {
    ao_contract(world, .allow = AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_SECONDS(30),
                .max_outage_us = AO_SECONDS(4));
    ao_link(world, .allow = AO_LOSE, .latency_us = AO_MS(20));
    ao_node *service = ao_add_node(world, "service", .state_size = sizeof(struct service),
                                   .start = start_service, .allow = AO_CRASH);
    ao_on(service, "Acquire", on_acquire);
    ao_on(service, "KeepAlive", on_keep_alive);
    ao_on(service, "Release", on_release);
    ao_on(service, "Expire", on_expire);
    ao_node *storage = ao_add_node(world, "storage", .state_size = sizeof(struct storage),
                                   .start = start_storage, .fields = storage_fields, .allow = AO_CRASH);
    ao_on(storage, "Read", on_read);
    ao_on(storage, "Write", on_write);
    for (int rank = 0; rank < WORKERS; rank++) {
        ao_node *node = ao_add_node(world, workers[rank], .state_size = sizeof(struct worker));
        ao_on(node, "Job", on_job, .ready = is_idle);
        ao_on(node, "Retry", on_retry);
        ao_on(node, "Grant", on_grant);
        ao_on(node, "Renew", on_renew);
        ao_on(node, "Worked", on_worked);
        ao_on(node, "*", on_storage_reply);
        for (int job = 0; job < JOBS; job++)
            ao_command(world, workers[rank], "Job", AO_SECONDS(8) * job + AO_MS(300) * rank, "{}");
    }
}
