/* Patterns for events. */
#include "script/pattern.h"

#include "schedule/order.h"
#include "sim/ending.h"
#include "sim/event.h"

static bool is_wild(name_id name) {
    return strchr(name_text(name), '*');
}

bool pattern_parse(pattern *pattern, ao_world *world, ao_site site, const char *words) {
    problem problem, ignored;
    text numbered = {0};
    text_format(&numbered, "%s #1", words ? words : "");
    *pattern = (struct pattern){.text = ao_intern(words)};
    bool exact = order_parse_event(&pattern->event, pattern->text, &ignored);
    bool parsed = exact || order_parse_event(&pattern->event, numbered.bytes, &problem);
    text_free(&numbered);
    if (!parsed) {
        world_mistake(world, site, "\"%s\" is not a pattern such as \"A->B Type\" or \"A timer Name\": %s",
                      pattern->text, problem.text);
        return false;
    }
    if (!exact) pattern->event.occurrence = 0;
    const event_id *event = &pattern->event;
    if (!require_nodes(world, site, name_text(event->from)) ||
        !require_nodes(world, site, name_text(event->node)))
        return false;
    if (!event->type || is_wild(event->type)) return true;
    if (is_wild(event->node)) return require_handled(world, site, name_text(event->type));
    return route_require(world, site, EVENT_COMMAND, NULL, world_node(world, event->node),
                         name_text(event->type));
}

static bool name_matches(name_id pattern, name_id name) {
    return pattern == name || (is_wild(pattern) && list_has(name_text(pattern), name_text(name), true));
}

bool pattern_matches_route(const pattern *pattern, const route *route) {
    const event_id *wanted = &pattern->event;
    return wanted->kind == route->id.kind && name_matches(wanted->from, route->id.from) &&
           name_matches(wanted->node, route->id.node) && name_matches(wanted->type, route->id.type);
}

bool pattern_matches(const pattern *pattern, const event *event) {
    const event_id *wanted = &pattern->event;
    return pattern_matches_route(pattern, event->route) &&
           (!wanted->occurrence || (wanted->occurrence == event->occurrence && wanted->copy == event->copy));
}
