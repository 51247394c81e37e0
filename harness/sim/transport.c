/* Transports: the handlers that a host gives to all nodes of a world at once. */
#include "sim/transport.h"

#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/message.h"
#include "sim/tracing.h"

void ao_add_transport(ao_world *world, ao_transport transport) {
    if (!require_setup(world, (ao_site){0}, "ao_add_transport")) return;
    arena *arena = &world->for_life.arena;
    transport.prefix = ao_intern(transport.prefix);
    handler added = {.config = transport.handler,
                     .transport = arena_copy(arena, &transport, sizeof transport)};
    vector_push(world->nodes->transports, arena_copy(arena, &added, sizeof added));
}

void ao_use_transports(ao_world *world) {
    world->contract->allowed |= FLAG_TRANSPORTS;
}

const handler *transport_handler(const ao_world *world, const char *type) {
    FOR_EACH(each, world->nodes->transports)
        if (string_starts(type, (*each)->transport->prefix)) return *each;
    return NULL;
}

bool transport_takes_while_down(const event *message) {
    const route *route = message->route;
    const ao_transport *transport = route->handler->transport;
    return transport && transport->take_while_down && !route->node->live_state &&
           transport->take_while_down(route->node, &message->message);
}

void ao_post(ao_node *node, ao_node *to, const char *type, const void *payload, size_t size) {
    ao_world *world = node->world;
    if (world->run.stopped) return;
    route *route = route_require(world, (ao_site){0}, EVENT_MESSAGE, node, to, type);
    if (route && !route->handler->transport)
        world_mistake(world, route->handler->site,
                      "%s has a handler for \"%s\", which is a type of anyorder's own", ao_name(to), type);
    if (world->run.stopped) return;
    event *message = message_post(world, route, payload, size);
    if (world->run.running != node)
        message->cause = 0;
    else if (world_traces(world, RECORD_SEND))
        message_record_send(world, (ao_site){0}, message);
}
