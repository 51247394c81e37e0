/* The model's rules for links, and which of them a message follows. */
#include "sim/link.h"

#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/transport.h"

#include <string.h>

KEY_SPACE(pipelines);
KEY_SPACE(causal_routes);

typedef VECTOR(ao_node *) node_list;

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
    bool states_allow = config.allow;
    config.ordered |= config.causal;
    config.allow = flags_for_link(world, site, config.allow);
    config.from = arena_text(&world->for_life.arena, config.from);
    config.to = arena_text(&world->for_life.arena, config.to);
    config.type = arena_text(&world->for_life.arena, config.type);
    vector_push(world->links->rules, (link_rule){config, site_kept(site), states_allow});
}

void links_finish_setup(ao_world *world) {
    world->links->keep_track = world->contract->allow & AO_REDELIVER;
    FOR_EACH(rule, world->links->rules) {
        world->contract->allowed |= rule->config.allow;
        world->links->keep_track |= rule->config.causal || rule->config.allow & AO_REDELIVER;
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

static link_loss loss_on_route(const ao_world *world, const link_rule *rule, const route *route) {
    const link_rule *followed = NULL, *otherwise = NULL;
    FOR_EACH(other, world->links->rules) {
        int matched = rank(&other->config, route);
        if (matched >= (followed ? rank(&followed->config, route) : 1)) followed = other;
        if (other != rule && matched >= (otherwise ? rank(&otherwise->config, route) : 1)) otherwise = other;
    }
    if (followed != rule || route->from == route->node) return (link_loss){0};
    return (link_loss){route->from, route->node,
                       (otherwise ? otherwise->config.allow : world->contract->allow) & link_flags,
                       otherwise && otherwise->config.ordered && !rule->config.ordered};
}

/* Two stand for all the nodes that every rule matches alike. */
static void list_unlike_nodes(ao_world *world, node_list *found) {
    table counts = {0};
    FOR_EACH(node, world->nodes->all) {
        uint64_t hash = 0;
        FOR_EACH(rule, world->links->rules)
            hash =
                hash_pair(hash, 4U * exactness(rule->config.from, *node) + exactness(rule->config.to, *node));
        void **first = table_place(&counts, hash),
             **place = *first ? table_place(&counts, hash_mix(hash)) : first;
        if (!*place) vector_push(*found, *place = *node);
    }
    table_free(&counts);
}

link_loss link_rule_loss(ao_world *world, const link_rule *rule) {
    link_loss loss = {0};
    node_list nodes = {0};
    if (!rule->states_allow) list_unlike_nodes(world, &nodes);
    const char *types = rule->config.type ? rule->config.type : "*";
    while (list_next(&types, &world->scratch))
        for (size_t at = 0; at < nodes.count * nodes.count && !loss.flags && !loss.order; at++)
            loss = loss_on_route(world, rule,
                                 &(route){.from = nodes.items[at / nodes.count],
                                          .node = nodes.items[at % nodes.count],
                                          .type_text = world->scratch.bytes});
    vector_free(nodes);
    return loss;
}

/* A node's own mailbox is among those that a causal rule for it speaks of. */
static const link_rule *causal_rule_for_self(const ao_world *world, const ao_node *node) {
    const link_rule *found = NULL;
    FOR_EACH(rule, world->links->rules)
        if (rule->config.causal && !rule->config.type && exactness(rule->config.from, node) &&
            exactness(rule->config.to, node))
            found = rule;
    return found;
}

/* One causal message can hold up another, and so could make it later than its own bound. */
static void require_one_bound(ao_world *world, ao_site site, route *route) {
    void **place = table_place(&world->for_life.table, table_key(&causal_routes, route->id.node));
    const struct route *first = *place ? *place : (*place = route);
    if (first->max_delay_us != route->max_delay_us)
        world_mistake(world, site,
                      "the causal links to %s from %s and from %s must have the same max_delay_us",
                      ao_name(route->node), first->from_text, route->from_text);
}

static void fit_flags_to_transport(route *route) {
    unsigned shared = link_flags & node_flags;
    if (route_is_reliable(route))
        route->allow = (route->allow & ~(AO_LOSE | AO_DUPLICATE | AO_REDELIVER)) |
                       ((route->from->config.allow | route->node->config.allow) & shared);
    else
        route->allow &= ~shared;
}

void links_apply_rules(ao_world *world, route *route) {
    bool ordered = route->from == route->node;
    route->allow = ordered ? 0 : world->contract->allow;
    route->latency_us = AO_MS(1);
    const link_rule *followed = ordered ? causal_rule_for_self(world, route->node) : NULL;
    if (followed && followed->config.max_delay_us)
        route->max_delay_us = OR_NONE(followed->config.max_delay_us);
    int best = 1, best_latency = 1, best_delay = 1;
    FOR_EACH(rule, world->links->rules) {
        int matched = rank(&rule->config, route);
        if (matched >= best)
            best = matched, followed = rule, route->allow = rule->config.allow,
            ordered = rule->config.ordered;
        if (matched >= best_latency && rule->config.latency_us)
            best_latency = matched, route->latency_us = OR_NONE(rule->config.latency_us);
        if (matched >= best_delay && rule->config.max_delay_us)
            best_delay = matched, route->max_delay_us = OR_NONE(rule->config.max_delay_us);
    }
    fit_flags_to_transport(route);
    route->is_causal = followed && followed->config.causal;
    if (route->is_causal) require_one_bound(world, followed->site, route);
    if (!ordered) return;
    void **place = table_place(&world->for_life.table,
                               table_key(&pipelines, (uint64_t)route->id.from << 32 | route->id.node));
    if (!*place) *place = arena_zeroed(&world->for_life.arena, sizeof(pipeline));
    route->pipeline = *place;
}
