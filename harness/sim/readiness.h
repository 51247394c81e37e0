/* Commands that wait for their handler's `ready`, and when that is asked again. */
#ifndef SIM_READINESS_H
#define SIM_READINESS_H

#include "sim/event.h"

/* Asks about the node's first command, which has come due. After a no, the command waits. */
bool readiness_ask(ao_world *world, ao_node *node);
/* Asks again about a command that waits, and queues it after a yes. */
void readiness_ask_again(ao_world *world, ao_node *node);
/* Between two events: asks again where `ready` has read another node or a clock. If time alone makes a
 * command ready before the next event, and by `until_us`, the clock goes on to that moment. */
void readiness_ask_watchers(ao_world *world, int64_t until_us);
/* When nothing more is due: asks again about every command that waits, since its `ready` may read memory that
 * anyorder does not know of. Returns whether one was queued. */
bool readiness_ask_all(ao_world *world);

#endif
