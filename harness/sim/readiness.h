/* Commands that wait for their handler's `ready`, and when that is asked again. */
#ifndef SIM_READINESS_H
#define SIM_READINESS_H

#include "sim/event.h"

/* Asks about the node's first command, which has come due. After a no, the command waits. */
bool readiness_ask(ao_world *world, ao_node *node);
/* Asks again about a command that waits, and queues it after a yes. */
void readiness_ask_again(ao_world *world, ao_node *node);
/* Between two events, while commands wait: asks again about each. If time alone makes one ready before the
 * next event, and by `until_us`, the clock goes on to that moment. */
void readiness_ask_all(ao_world *world, int64_t until_us);

#endif
