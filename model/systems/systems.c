/* The model: eight small systems in four styles, each a scenario with two bugs that can be switched on. */
#include "systems.h"

static const ao_scenario scenarios[] = {
    {.name = "election", .summary = "three replicas elect a leader and keep a log", .setup = election_setup},
    {.name = "rooms", .summary = "a directory gives rooms to the hosts that live", .setup = rooms_setup},
    {.name = "chain", .summary = "a master mends a chain of replicas", .setup = chain_setup},
    {.name = "locks", .summary = "workers take turns under a fenced lock", .setup = locks_setup},
    {.name = "saga", .summary = "an order takes three steps, or undoes them", .setup = saga_setup},
    {.name = "cache",
     .summary = "a database invalidates its caches",
     .setup = cache_setup,
     .workload = cache_workload},
    {.name = "zones",
     .summary = "players act while they move between zones",
     .setup = zones_setup,
     .workload = zones_workload},
    {.name = "escrow",
     .summary = "players swap items through escrow actors",
     .setup = escrow_setup,
     .workload = escrow_workload},
    {0},
};

static const ao_choice bugs[] = {
    {"old-term-committed", "election: a leader commits an earlier term's entry by counting its copies"},
    {"commit-past-match", "election: a follower commits entries that it has not compared with the leader's"},
    {"earlier-boot-lease", "rooms: a host takes a lease that answers a heartbeat from before its restart"},
    {"stale-release", "rooms: any heartbeat that does not list a room counts as its release"},
    {"wipe-not-stored", "chain: a server that joins again empties its log in memory only"},
    {"earlier-stay-synced", "chain: the master believes a joiner that caught up in an earlier stay"},
    {"read-fence-not-stored", "locks: a read raises the storage's fence in memory only"},
    {"grant-before-store", "locks: when a session expires, the next grant is sent before it is stored"},
    {"empty-undo-not-stored", "saga: an undo that finds nothing to undo is not committed"},
    {"call-ids-reused", "saga: the shop numbers its calls from 1 again after a restart"},
    {"floor-evicted", "cache: eviction forgets the version that a fill under way must have"},
    {"forget-unnumbered", "cache: the database ends a subscription that is newer than the request to end it"},
    {"route-goes-back", "zones: a gate takes the last notice of a move for the newest"},
    {"stash-not-saved", "zones: a restart keeps the players, but not their early actions"},
    {"expiry-not-stored", "escrow: a trade that expires is called off without storing that"},
    {"snapshot-omits-marks", "escrow: a player's snapshot leaves out which trades are closed"},
    {0},
};

static const ao_option options[] = {
    {.name = "bug", .summary = "the planted bugs to switch on", .choices = bugs},
    {0},
};

AO_MODEL("systems", .summary = "back ends in four styles, with bugs that need several things to coincide",
         .scenarios = scenarios, .options = options);
