/* The model: three servers of libraft, unmodified, under several fault contracts. */
#include "checks.h"
#include "heap.h"
#include "server.h"

#define HORIZON_US AO_MS(600)
#define FIRST_SUBMIT_US AO_MS(110)
#define SUBMIT_EVERY_US AO_MS(50)

static void add_cluster(ao_world *world, bool slow_disks) {
    heap_install();
    ao_contract(world, .horizon_us = HORIZON_US, .settle_us = AO_MS(300));
    for (raft_id id = 1; id <= SERVERS; id++) server_add(world, id, slow_disks);
    checks_add_safety(world);
}

/* Links are ordered throughout, as the library's own TCP transport is. */
static void set_up_slow_disk(ao_world *world) {
    add_cluster(world, true);
    ao_link(world, .ordered = true);
}

static void set_up_network(ao_world *world) {
    add_cluster(world, false);
    ao_link(world, .ordered = true, .allow = AO_LOSE);
}

/* Progress has a scenario of its own, as it fails so often that a search would find little else. */
static void set_up_recovery(ao_world *world) {
    set_up_network(world);
    checks_add_progress(world);
}

static void set_up_crashes(ao_world *world) {
    add_cluster(world, true);
    checks_add_progress(world);
    ao_contract(world, .allow = AO_CRASH);
    ao_link(world, .ordered = true, .allow = AO_LOSE);
}

static void set_up_steady(ao_world *world) {
    set_up_slow_disk(world);
    checks_add_progress(world);
    ao_contract(world, .max_delay_us = AO_MS(10));
}

/* A client that does not know the leader asks every server. Each gets a command of its own. */
static void submit_to_all(ao_world *world) {
    int round = 0;
    for (int64_t at_us = FIRST_SUBMIT_US; at_us < HORIZON_US; at_us += SUBMIT_EVERY_US) {
        round++;
        for (int id = 1; id <= SERVERS; id++)
            ao_command(world, server_name(id), "Submit", at_us, "{\"command\": %d}", 100 * id + round);
    }
    for (int id = 1; id <= SERVERS; id++) ao_command(world, server_name(id), "Close", AO_AFTER_HEAL, "{}");
}

static const ao_scenario scenarios[] = {
    {"slow-disk", "writes and messages are delayed; nothing is lost", set_up_slow_disk, submit_to_all, NULL},
    {"network", "messages are dropped and delayed; disks are fast", set_up_network, submit_to_all, NULL},
    {"recovery", "the same, and all servers must catch up", set_up_recovery, submit_to_all, NULL},
    {"crashes", "slow disks, drops, delays and crashes together", set_up_crashes, submit_to_all, NULL},
    {"steady", "delays too short to unseat a leader", set_up_steady, submit_to_all, NULL},
    {0},
};

static const ao_choice logs[] = {{"library", "libraft's own trace lines, with their file and line"}, {0}};

static const ao_choice experiments[] = {
    {"honest-replies", "lower a follower's immediate reply to the last index that its request covered"}, {0}};

static const ao_option options[] = {
    {.name = "experiment",
     .summary = "a change to libraft's messages, to test a diagnosis",
     .choices = experiments},
    {.name = "log", .summary = "what else a trace shows", .choices = logs},
    {0},
};

AO_MODEL("raft", .summary = "three servers of libraft, behind its raft_io", .scenarios = scenarios,
         .options = options);
