/* Asks the given faults, and then the chooser, about a point; and the points that a model declares. */
#include "sim/point.h"

#include "sim/ending.h"
#include "sim/given.h"
#include "sim/tracing.h"

void point_ask(ao_world *world, point_kind kind, event *event) {
    const points *points = &world->run.points[kind];
    if (points->has_given) given_answer(world, kind, event);
    if (points->count >= points->choose_at) world->chooser.choose(world->chooser.self, kind, event);
}

bool ao_maybe_at(ao_site site, ao_node *node, const char *name) {
    if (!require_handler_of(node, site, "ao_maybe") || !world_counts(node->world)) return false;
    ao_world *world = node->world;
    route *route = route_require(world, site, EVENT_MAYBE, NULL, node, name);
    if (!route) return false;
    event question = {.route = route, .occurrence = route_next_occurrence(world, route), .copy = 1};
    point_pass(world, POINT_MAYBE, &question);
    if (world_traces(world, RECORD_MAYBE))
        world_record(
            world, site,
            (record){.kind = RECORD_MAYBE, .event = event_identity(&question), .number = question.chosen});
    return question.chosen;
}

bool ao_effect_at(ao_site site, ao_node *node, const char *name) {
    if (!require_handler_of(node, site, "ao_effect") || !world_counts(node->world)) return false;
    if (world_traces(node->world, RECORD_EFFECT))
        world_record_text(node->world, site, (record){.kind = RECORD_EFFECT}, "%s", name ? name : "");
    point_pass_effect(node->world);
    return true;
}
