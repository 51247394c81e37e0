/* What has been sent, for the links that must remember it: those that redeliver, and causal ones. A world
 * with neither keeps no track, and its messages have no `sent`.
 *
 * A node knows of the causal messages that are under way and were sent before its present step, by itself or
 * by any node that it has heard from since. Each message carries what its sender knew. */
#ifndef SIM_SENT_H
#define SIM_SENT_H

#include "sim/event.h"

/* Before the message sets off. */
void sent_note(ao_world *world, event *message, const void *payload, size_t size);
/* Whether an arriving message has to wait for another. It is then queued again once that one is finished. */
bool sent_must_wait(ao_world *world, event *message);
/* The node comes to know all that is on the list. */
void sent_learn(ao_node *node, const struct sent_list *known);
const struct sent_list *sent_past(const event *message);
/* The step whose time gives the message its own: the one that sent it, or that sent a slower one before it.
 */
uint32_t sent_timing_step(const event *message);
/* The message has been delivered or lost. */
void sent_finish(ao_world *world, const event *message);

/* At that time, the arriving message's link starts over from it. */
void sent_redeliver_later(ao_world *world, event *message, int64_t due_us);
/* What the run loop does with that. */
void sent_redeliver(ao_world *world, event *redelivery);

#endif
