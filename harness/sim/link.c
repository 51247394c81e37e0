/* The model's rules for links, and which of them a message follows. */
#include "sim/link.h"

#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/route.h"

#include <string.h>

KEY_SPACE(pipelines);

static void release(void *part) {
    links *links = part;
    vector_free(links->rules);
    vector_free(links->routes);
}

void links_attach(ao_world *world) {
    world->links = world_add_part(world, sizeof(links), release);
}

void ao_link_at(ao_site site, ao_world *world, ao_link_config config) {
    if (!require_setup(world, site, "ao_link") ||
        !require_durations(world, site, (int64_t[]){config.latency_us, config.max_delay_us}, 2))
        return;
    if (config.type && config.max_delay_us)
        world_mistake(world, site,
                      "max_delay_us is for a whole link, where one message can hold up another: set it in a "
                      "rule with no type");
    config.allow = flags_for_link(world, site, config.allow);
    config.from = arena_text(&world->for_life.arena, config.from);
    config.to = arena_text(&world->for_life.arena, config.to);
    config.type = arena_text(&world->for_life.arena, config.type);
    vector_push(world->links->rules, (link_rule){config, site_kept(site)});
}

void links_finish_setup(ao_world *world) {
    FOR_EACH(rule, world->links->rules) {
        world->contract->allowed |= rule->config.allow;
        require_nodes(world, rule->site, rule->config.from);
        require_nodes(world, rule->site, rule->config.to);
        for (const char *types = rule->config.type; types && list_next(&types, &world->scratch);)
            require_handled(world, rule->site, world->scratch.bytes);
    }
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

void links_apply_rules(ao_world *world, route *route) {
    bool ordered = route->from == route->node;
    route->allow = ordered ? 0 : world->contract->stated.allow;
    route->latency_us = AO_MS(1);
    int best = 1, best_latency = 1, best_delay = 1;
    FOR_EACH(rule, world->links->rules) {
        int matched = rank(&rule->config, route);
        if (matched >= best)
            best = matched, route->allow = rule->config.allow, ordered = rule->config.ordered;
        if (matched >= best_latency && rule->config.latency_us)
            best_latency = matched, route->latency_us = rule->config.latency_us;
        if (matched >= best_delay && rule->config.max_delay_us)
            best_delay = matched, route->max_delay_us = rule->config.max_delay_us;
    }
    if (!ordered) return;
    void **place = table_place(&world->for_life.table,
                               table_key(&pipelines, (uint64_t)route->id.from << 32 | route->id.node));
    if (!*place) *place = arena_zeroed(&world->for_life.arena, sizeof(pipeline));
    route->pipeline = *place;
}
