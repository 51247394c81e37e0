/* Timers. */
#ifndef SIM_TIMER_H
#define SIM_TIMER_H

#include "sim/event.h"

void timer_come_due(ao_world *world, event *timer);
void timers_end(ao_world *world, ao_node *node);

#endif
