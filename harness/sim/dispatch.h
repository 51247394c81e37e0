/* Calls a node's handler for an event. Messages, commands, timers and starts all pass through here. */
#ifndef SIM_DISPATCH_H
#define SIM_DISPATCH_H

#include "sim/point.h"

void dispatch_in_full(ao_world *world, event *event);
void dispatch_after_step(ao_world *world, ao_node *node);

/* Returns whether a crash cut the handler short. The caller then tidies the event away and calls
 * outage_after_handler(). Unless the event is a start, the after-step checks have run otherwise. */
static inline bool dispatch(ao_world *world, event *event) {
    run_state *run = &world->run;
    ao_node *node = event->route->node;
    run->steps++;
    run->effects = 0;
    run->deeds = 0;
    run->event = event;
    run->running = node;
    acting_node = node;
    if (node->plain) {
        point_pass(world, POINT_HANDLER, event);
        if (!run->cut_short) event->route->handle(node, &event->message);
    } else {
        dispatch_in_full(world, event);
    }
    if (run->notes.next != run->notes.end)
        *run->notes.next++ = (step_note){event->route, run->deeds, world_now(world), run->effects};
    acting_node = NOBODY;
    run->event = NULL;
    run->running = NULL;
    if (run->cut_short) return true;
    if (!node->plain && event->route->id.kind != EVENT_START) dispatch_after_step(world, node);
    return false;
}

/* Sets `plain`, after any change to what it depends on. */
static inline void dispatch_prepare(ao_node *node) {
    node->plain = !node->world->run.is_monitored && !node->checked && !node->memories.count &&
                  !node->command_is_waiting;
}

#endif
