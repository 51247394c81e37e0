/* Transports: the handlers that a host gives to all nodes of a world at once. */
#ifndef SIM_TRANSPORT_H
#define SIM_TRANSPORT_H

#include "sim/route.h"

/* NULL if the type is no transport's. */
const handler *transport_handler(const ao_world *world, const char *type);

static inline bool route_is_reliable(const route *route) {
    return route->handler->transport && route->handler->transport->is_reliable;
}

/* Whether a transport has dealt with a message to a node that is not running. */
bool transport_takes_while_down(const event *message);

#endif
