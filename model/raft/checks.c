/* Raft's safety properties, and progress after the heal. */
#include "checks.h"

#include "server.h"

#include <inttypes.h>
#include <string.h>

static ao_node *node_of(raft_id id) {
    return ao_find(server_name(id));
}

bool check_addressee(const struct raft_message *message, const char *type) {
    const char *address = message->server_address;
    bool known = message->server_id >= 1 && message->server_id <= SERVERS && address &&
                 strcmp(address, server_name(message->server_id)) == 0;
    ao_assert(known, "messages go to known servers", "%s sends %s to server %llu, at address %s",
              ao_name(ao_self()), type, message->server_id, address ? address : "NULL");
    return known;
}

void check_applied(ao_node *node, raft_index index, int64_t command) {
    ao_report(node, "the same command at each index", index, .value = command);
}

static int disks_holding(raft_index index, int64_t command) {
    int disks = 0;
    for (raft_id id = 1; id <= SERVERS; id++) {
        size_t count = 0;
        const struct flat_entry *log = disk_log(node_of(id), &count);
        disks += index <= count && entry_command(&log[index - 1]) == command;
    }
    return disks;
}

static bool is_applied_anywhere(raft_index index, int64_t command) {
    for (raft_id id = 1; id <= SERVERS; id++) {
        const struct server *server = ao_state(node_of(id));
        if (command && server && server->applied[index] == command) return true;
    }
    return false;
}

/* A deposed leader may rightly overwrite a committed entry on a disk that was not part of its majority. */
void check_truncation(ao_node *node, raft_index from) {
    size_t count = 0;
    const struct flat_entry *log = disk_log(node, &count);
    for (raft_index index = from; index <= count; index++) {
        int64_t command = entry_command(&log[index - 1]);
        if (!is_applied_anywhere(index, command)) continue;
        int left = disks_holding(index, command) - 1;
        ao_assert(left > SERVERS / 2, "committed entries survive",
                  "%s removes the applied command %" PRId64 " at index %llu, which leaves it on %d disks",
                  ao_name(node), command, index, left);
    }
}

static void check_role(ao_node *node) {
    struct raft *raft = &((struct server *)ao_state(node))->raft;
    ao_assert(raft_state(raft) != RAFT_UNAVAILABLE, "no server shuts itself down", "%s is unavailable",
              ao_name(node));
    if (raft_state(raft) == RAFT_LEADER)
        ao_report(node, "one leader per term", raft->current_term, .text = ao_name(node));
}

bool all_servers_closed(ao_world *world) {
    (void)world;
    for (raft_id id = 1; id <= SERVERS; id++) {
        const struct server *server = ao_state(node_of(id));
        if (!server || !server->closed) return false;
    }
    return true;
}

void checks_add_safety(ao_world *world) {
    ao_check(world, .after_step = check_role);
}

void checks_add_progress(ao_world *world) {
    ao_contract(world, .settle_us = AO_SECONDS(5));
    ao_check(world, .name = "progress after the heal", .goal = all_servers_closed);
}
