/* What any Raft cluster must keep to. No check knows of a particular bug. */
#ifndef RAFT_MODEL_CHECKS_H
#define RAFT_MODEL_CHECKS_H

#include <anyorder.h>
#include <raft.h>

/* Adds those that run after each step. The check_ functions are called when their subject comes up. */
void checks_add_safety(ao_world *world);

/* Adds the goal, and dozens of election timeouts in which to reach it. */
void checks_add_progress(ao_world *world);

/* False, having failed the run, if the message is for no server of the cluster. */
bool check_addressee(const struct raft_message *message, const char *type);

void check_applied(ao_node *node, raft_index index, int64_t command);

/* For when the node's disk is about to lose its entries from an index on. */
void check_truncation(ao_node *node, raft_index from);

/* The goal: every server has applied a command that was submitted after the heal. */
bool all_servers_closed(ao_world *world);

#endif
