/* A scenario's fault contract as it came out: its bounds, and its nodes and links in groups that are treated
 * alike. */
#include "worker/contract_answer.h"

#include "check/warnings.h"
#include "sim/command.h"
#include "sim/contract.h"
#include "sim/link.h"
#include "sim/route.h"

enum { MOST_NAMED = 100 };

KEY_SPACE(pairs);

/* The routes between two nodes. */
typedef struct pair {
    const route *first;
    bool differs;
} pair;

static json_t *bound_to_json(int64_t bound, int64_t absent) {
    return bound == absent ? json_null() : json_integer(bound);
}

static json_t *flags_to_json(unsigned flags) {
    json_t *words = json_array();
    for (; flags; flags &= flags - 1)
        if (ao_flag_word(flags & -flags)) json_append(words, json_text(ao_flag_word(flags & -flags)));
    return words;
}

/* Takes over the terms. */
static void add_to_group(json_t *groups, json_t *terms, const char *name) {
    size_t at = 0;
    while (at < json_array_size(groups) &&
           !json_equal(json_object_get(json_array_get(groups, at), "terms"), terms))
        at++;
    if (at == json_array_size(groups)) json_append(groups, json_pack("{s:O, s:[]}", "terms", terms, "names"));
    json_t *group = json_array_get(groups, at);
    if (json_int_at(group, "count") < MOST_NAMED)
        json_append(json_object_get(group, "names"), json_text(name));
    json_put(group, "count", json_integer(json_int_at(group, "count") + 1));
    json_decref(terms);
}

static pair *pair_of(ao_world *world, const route *route) {
    return run_entry(world, table_key(&pairs, (uint64_t)route->id.from << 32 | route->id.node), sizeof(pair));
}

static bool is_shown(const ao_world *world, const route *route) {
    return route->from && route_count(world, route) && (route->from != route->node || route->allow);
}

static json_t *links_to_json(ao_world *world) {
    json_t *groups = json_array();
    FOR_EACH(each, world->links->routes) {
        if (!is_shown(world, *each)) continue;
        pair *pair = pair_of(world, *each);
        if (!pair->first) pair->first = *each;
        pair->differs |= (pair->first->allow ^ (*each)->allow) & link_flags ||
                         pair->first->pipeline != (*each)->pipeline ||
                         pair->first->is_causal != (*each)->is_causal;
    }
    FOR_EACH(each, world->links->routes) {
        const route *route = *each;
        if (!is_shown(world, route) ||
            (!pair_of(world, route)->differs && pair_of(world, route)->first != route))
            continue;
        text_cut(&world->scratch, 0);
        text_format(&world->scratch, "%s->%s", route->from_text, ao_name(route->node));
        if (pair_of(world, route)->differs) text_format(&world->scratch, " %s", route->type_text);
        add_to_group(groups,
                     json_pack("{s:o, s:b, s:o*, s:o}", "allow", flags_to_json(route->allow & link_flags),
                               "ordered", route->pipeline != NULL, "causal",
                               route->is_causal ? json_true() : NULL, "max_delay_us",
                               bound_to_json(route->max_delay_us, UNLIMITED_US)),
                     world->scratch.bytes);
    }
    return groups;
}

static json_t *node_terms(const ao_node *node) {
    json_t *terms = memory_checked(json_pack("{s:o}", "allow", flags_to_json(node->config.allow)));
    FOR_EACH(handler, node->handlers) {
        if (!(handler->config.allow & ~node->config.allow)) continue;
        if (!json_object_get(terms, "late_timers")) json_put(terms, "late_timers", json_array());
        json_append(json_object_get(terms, "late_timers"), json_text(name_text(handler->type)));
    }
    return terms;
}

json_t *contract_to_json(trial *trial) {
    ao_world *world = trial->world;
    const contract *contract = world->contract;
    json_t *all = memory_checked(json_object()), *nodes = json_array();
    FOR_EACH(node, world->nodes->all) add_to_group(nodes, node_terms(*node), ao_name(*node));
    json_put(all, "scenario", json_text(world->scenario->name));
    json_put(all, "workload",
             world->inputs->draws_random ? json_integer((json_int_t)trial->context.workload) : json_null());
    json_put(all, "horizon_us", json_integer(trial->horizon_us));
    json_put(all, "stated_horizon_us", bound_to_json(contract->horizon_us, UNSTATED));
    json_put(all, "max_drops", bound_to_json(contract->max_drops, UNLIMITED));
    json_put(all, "max_crashes", bound_to_json(contract->max_crashes, UNLIMITED));
    json_put(all, "max_delay_us", bound_to_json(contract->max_delay_us, UNLIMITED_US));
    json_put(all, "max_outage_us", bound_to_json(contract->max_outage_us, UNLIMITED_US));
    if (contract->allowed & AO_CLOCK) {
        json_put(all, "max_skew_us", json_integer(contract->max_skew_us));
        json_put(all, "max_drift_percent", json_real((double)contract->max_drift / DRIFT_OF_ONE_PERCENT));
    }
    json_put(all, "nodes", nodes);
    json_put(all, "links", links_to_json(world));
    json_put(all, "warnings", warnings_to_json(trial));
    return all;
}
