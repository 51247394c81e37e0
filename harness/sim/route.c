/* Makes each route once, from the handlers and the link rules. */
#include "sim/route.h"

#include "base/nearest.h"
#include "sim/ending.h"

#include <string.h>

static const handler *find_handler(const ao_node *node, event_kind kind, name_id type) {
    static const handler none = {0};
    if (kind == EVENT_START) return &node->start;
    if (kind == EVENT_MAYBE || !type) return &none;
    const handler *fallback = NULL;
    FOR_EACH(handler, node->handlers) {
        if (handler->type == type) return handler;
        if (handler->type == name_of("*")) fallback = handler;
    }
    return fallback;
}

/* 0 for no match, 1 for "all", 2 for a prefix, 3 for the name itself. */
static int exactness(const char *patterns, const ao_node *node) {
    if (!patterns) return 1;
    return list_has(patterns, node->config.name, false) ? 3 : 2 * list_has(patterns, node->config.name, true);
}

static int rank_one_way(const ao_link_config *rule, const ao_node *from, const ao_node *to) {
    if (from == to) {
        bool named =
            rule->from && rule->to && !strcmp(rule->from, from->config.name) && !strcmp(rule->to, rule->from);
        return named ? 6 : 0;
    }
    int sender = exactness(rule->from, from), receiver = exactness(rule->to, to);
    return sender && receiver ? sender + receiver : 0;
}

/* Higher for a more specific rule; 0 if it does not match. */
static int rank(const ao_link_config *rule, const route *route) {
    if (rule->type && !list_has(rule->type, route->type_text, false)) return 0;
    int ends = rank_one_way(rule, route->from, route->node);
    if (!ends && rule->both_ways) ends = rank_one_way(rule, route->node, route->from);
    return ends && rule->type ? ends + 10 : ends;
}

static void apply_link_rules(ao_world *world, route *route) {
    bool ordered = route->from == route->node;
    route->allow = ordered ? 0 : world->contract.allow;
    route->latency_us = AO_MS(1);
    int best = 1, best_latency = 1, best_delay = 1;
    FOR_EACH(rule, world->links) {
        int matched = rank(&rule->config, route);
        if (matched >= best)
            best = matched, route->allow = rule->config.allow, ordered = rule->config.ordered;
        if (matched >= best_latency && rule->config.latency_us)
            best_latency = matched, route->latency_us = rule->config.latency_us;
        if (matched >= best_delay && rule->config.max_delay_us)
            best_delay = matched, route->max_delay_us = rule->config.max_delay_us;
    }
    if (!ordered) return;
    void **place =
        table_place(&world->table, table_key(KEY_LINK, (uint64_t)route->id.from << 32 | route->id.node));
    if (!*place) *place = arena_zeroed(&world->arena, sizeof(pipeline));
    route->pipeline = *place;
}

route *route_find(ao_world *world, event_kind kind, ao_node *from, ao_node *node, name_id type) {
    uint64_t ends = (from ? from->index + 1 : 0) * (uint64_t)MAX_NODES + node->index;
    uint64_t key = table_key(KEY_ROUTE, (ends * 8 + kind) << 32 | type);
    route *found = table_get(&world->table, key);
    if (found) return found;
    const handler *handler = find_handler(node, kind, type);
    if (!handler) return NULL;
    found = arena_take(&world->arena, sizeof *found);
    *found = (route){.node = node,
                     .handle = handler->config.handle,
                     .type_text = name_text(type),
                     .from_text = from ? from->config.name : NULL,
                     .from = from,
                     .handler = handler,
                     .id = {kind, from ? from->name : 0, node->name, type, 0, 0},
                     .allow = node->config.allow,
                     .max_delay_us = world->contract.max_delay_us};
    found->hash = event_route_hash(&found->id);
    found->type_hash = name_hash(type);
    if (from) apply_link_rules(world, found);
    *table_place(&world->table, key) = found;
    vector_push(world->routes, found);
    return found;
}

void route_explain_missing(text *out, const ao_node *node, const char *type) {
    nearest nearest = {.wrong = type};
    FOR_EACH(handler, node->handlers) nearest_offer(&nearest, name_text(handler->type));
    text_format(out, "%s has no handler for \"%s\"%s", node->config.name, type,
                nearest.best ? nearest_hint(&nearest) : "; add one with ao_on()");
}

route *route_require(ao_world *world, ao_site site, event_kind kind, ao_node *from, ao_node *node,
                     const char *type) {
    static const char *const what[] = {"", "a message type", "a command type", "a timer",
                                       "", "a fault point"};
    name_id name = require_name(world, site, type, what[kind]);
    route *found = name ? route_find(world, kind, from, node, name) : NULL;
    if (found || !name) return found;
    text why = {0};
    route_explain_missing(&why, node, type);
    world_mistake(world, site, "%s", why.bytes);
    text_free(&why);
    return NULL;
}
