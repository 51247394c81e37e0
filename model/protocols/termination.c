/* Safra's termination detection: a probe circles three workers, adding up the jobs sent and received. */
#include "peers.h"
#include "protocols.h"

#define WORK_US AO_MS(2)
#define PROBE_PAUSE_US AO_MS(5)

enum { TREE_DEPTH = 3 };

static const char *const workers[PEERS] = {"worker1", "worker2", "worker3"};

struct probe {
    int balance;
    bool black;
};

struct worker {
    int jobs;    /* in hand */
    int balance; /* jobs sent, less jobs received */
    bool black;  /* it has received a job since the probe last left */
    bool has_probe;
    struct probe probe;
    bool announced;
};

static void pass_probe(ao_node *node, struct probe probe) {
    ao_send(node, workers[(rank_of(ao_name(node)) + 1) % PEERS], "Probe", &probe, sizeof probe);
}

static void announce(ao_node *node) {
    int jobs = 0;
    for (int rank = 0; rank < PEERS; rank++) {
        const struct worker *worker = ao_state(ao_find(workers[rank]));
        jobs += worker->jobs + worker->balance;
    }
    ao_assert(jobs == 0, "the end is announced only after all work", "%d jobs are in hand or on the way",
              jobs);
    ((struct worker *)ao_state(node))->announced = true;
}

/* The probe waits at a worker until it is idle. The first worker judges each lap. */
static void release_probe(ao_node *node) {
    struct worker *worker = ao_state(node);
    if (!worker->has_probe || worker->jobs) return;
    struct probe probe = {worker->probe.balance + worker->balance, worker->probe.black};
    worker->has_probe = false;
    if (rank_of(ao_name(node)) > 0) {
        probe.black |= worker->black;
        worker->black = false;
        pass_probe(node, probe);
    } else if (probe.black || probe.balance || (worker->black && !planted("own-colour-ignored"))) {
        restart_timer(node, "Lap", PROBE_PAUSE_US);
    } else {
        announce(node);
    }
}

static void on_lap(ao_node *node, const ao_message *cause) {
    (void)cause;
    ((struct worker *)ao_state(node))->black = false;
    pass_probe(node, (struct probe){0});
}

static void on_probe(ao_node *node, const ao_message *message) {
    struct worker *worker = ao_state(node);
    worker->has_probe = true;
    worker->probe = AO_PAYLOAD(message, struct probe);
    release_probe(node);
}

static void take_job(ao_node *node, int depth) {
    ((struct worker *)ao_state(node))->jobs++;
    ao_timer_set(node, "Done", .after_us = WORK_US, .payload = &depth, .size = sizeof depth);
}

static void on_job(ao_node *node, const ao_message *message) {
    struct worker *worker = ao_state(node);
    worker->balance--;
    worker->black = true;
    take_job(node, AO_PAYLOAD(message, int));
}

/* Every job but a leaf of the tree makes one for each other worker. */
static void on_done(ao_node *node, const ao_message *timer) {
    struct worker *worker = ao_state(node);
    int depth = AO_PAYLOAD(timer, int) + 1;
    if (depth <= TREE_DEPTH) {
        worker->balance += PEERS - 1;
        send_to_peers(node, workers, ~bit_of(ao_name(node)), "Job", &depth, sizeof depth);
    }
    worker->jobs--;
    release_probe(node);
}

static void on_begin(ao_node *node, const ao_message *command) {
    take_job(node, 0);
    on_lap(node, command);
}

static void worker_fields(ao_node *node, ao_fields *out) {
    const struct worker *worker = ao_state(node);
    ao_field_int(out, "jobs", worker->jobs);
    ao_field_int(out, "balance", worker->balance);
    show(out, "black", worker->black);
    ao_field_int(out, "announced", worker->announced);
}

void termination_setup(ao_world *world) {
    ao_contract(world, .allow = AO_PAUSE | AO_LATE_TIMERS, .horizon_us = AO_MS(200));
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node =
            ao_add_node(world, workers[rank], .state_size = sizeof(struct worker), .fields = worker_fields);
        ao_on(node, "Job", on_job);
        ao_on(node, "Done", on_done);
        ao_on(node, "Probe", on_probe);
        ao_on(node, "Lap", on_lap);
        ao_on(node, "Begin", on_begin);
    }
    ao_command(world, "worker1", "Begin", 0, "{}");
}
