/* The set-up of each protocol: its nodes, fault contract, commands and checks. */
#ifndef PROTOCOLS_PROTOCOLS_H
#define PROTOCOLS_PROTOCOLS_H

#include <anyorder.h>

void catch_up_setup(ao_world *world);
void commit_setup(ao_world *world);
void hand_off_setup(ao_world *world);
void lease_setup(ao_world *world);
void paxos_setup(ao_world *world);
void register_setup(ao_world *world);
void termination_setup(ao_world *world);
void view_change_setup(ao_world *world);

#endif
