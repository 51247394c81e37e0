/* The model: eight small protocols, each a scenario with one deep bug that can be switched on. */
#include "protocols.h"

static const ao_scenario scenarios[] = {
    {.name = "catch-up", .summary = "a backup that falls behind gets a snapshot", .setup = catch_up_setup},
    {.name = "commit", .summary = "two-phase commit, where peers help each other", .setup = commit_setup},
    {.name = "hand-off", .summary = "a shard moves while a client writes to it", .setup = hand_off_setup},
    {.name = "lease", .summary = "two candidates want a lease from a majority", .setup = lease_setup},
    {.name = "paxos", .summary = "three proposers choose one value", .setup = paxos_setup},
    {.name = "register", .summary = "a register is read and written by quorums", .setup = register_setup},
    {.name = "termination", .summary = "a probe detects that all work is done", .setup = termination_setup},
    {.name = "view-change", .summary = "a replicated log changes its primary", .setup = view_change_setup},
    {0},
};

static const ao_choice bugs[] = {
    {"mixed-snapshots", "catch-up: a chunk is checked for its position, but not for its snapshot"},
    {"lazy-refusal", "commit: a participant tells a peer to abort before its own abort is durable"},
    {"epoch-deleted", "hand-off: cleaning up after a move deletes the shard's epoch too"},
    {"takeover-not-stored", "lease: a grantor stores the first holder, but not one that takes over"},
    {"accept-keeps-promise", "paxos: accepting a ballot does not raise the promise"},
    {"write-back-skipped", "register: a version that the reader has seen before is not written back"},
    {"own-colour-ignored", "termination: the first worker judges a lap without its own colour"},
    {"longest-log-wins", "view-change: the new primary takes the longest log, not the latest"},
    {0},
};

static const ao_option options[] = {
    {.name = "bug", .summary = "the planted bugs to switch on", .choices = bugs},
    {0},
};

AO_MODEL("protocols", .summary = "small protocols with bugs that random faults seldom reach",
         .scenarios = scenarios, .options = options);
