/* What the protocols share: numbered nodes, quorums, a retry timer, one stored record and the bug switch. */
#ifndef PROTOCOLS_PEERS_H
#define PROTOCOLS_PEERS_H

#include <anyorder.h>

/* The size of every group. Its nodes' names end in 1, 2 and 3, and their ranks are 0, 1 and 2. */
enum { PEERS = 3, ALL_PEERS = (1 << PEERS) - 1 };

static inline bool planted(const char *bug) {
    return ao_option_has("bug", bug);
}

int rank_of(const char *name);

/* A set of peers is a mask of these. */
unsigned bit_of(const char *name);
bool is_majority(unsigned peers);

/* Sends to each node of `group` that is in the set `peers`. */
#define send_to_peers(node, group, peers, ...) \
    for (int peer_rank = 0; peer_rank < PEERS; peer_rank++) \
        if (((peers) >> peer_rank) & 1U) ao_send(node, (group)[peer_rank], __VA_ARGS__)

/* Sets the node's one timer called `name`, or moves it. */
void restart_timer(ao_node *node, const char *name, int64_t after_us);

/* Commits the node's record. */
void save(ao_node *node, const void *record, size_t size);
/* Reads it back; false, leaving `record` as it is, if there is none. */
bool load(ao_node *node, void *record, size_t size);

/* A field for traces, which rightly depends on order. */
void show(ao_fields *out, const char *name, int64_t value);

#endif
