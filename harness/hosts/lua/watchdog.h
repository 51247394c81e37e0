/* Notices a call into Lua that takes long. Counting instructions costs a quarter of Lua's speed, so a search
 * starts to count only then. */
#ifndef LUA_WATCHDOG_H
#define LUA_WATCHDOG_H

#include "state.h"

/* `bite` is then called, from a signal handler, with a state that has been watched for some 20 ms of CPU
 * time. */
void watchdog_start(void (*bite)(state *state));
/* Returns the state that was being watched. Either may be NULL. */
state *watchdog_watch(state *state);

#endif
