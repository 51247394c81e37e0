/* The links between nodes: the model's rules for them, and the routes that have been made from those. */
#ifndef SIM_LINK_H
#define SIM_LINK_H

#include "sim/world.h"

typedef struct link_rule {
    ao_link_config config;
    ao_site site;
    bool states_allow;
} link_rule;

typedef struct route_slot {
    const ao_node *from;
    const char *to, *type;
    route *route;
} route_slot;

typedef struct links {
    VECTOR(link_rule) rules;
    VECTOR(route *) routes;
    bool keep_track; /* of what is sent: see sent.h */
    uint32_t merges; /* of lists of what is sent, so far */
} links;

void links_attach(ao_world *world);
void links_finish_setup(ao_world *world);
/* What a rule with no `allow` takes from some link, which has it without the rule. */
typedef struct link_loss {
    const ao_node *from, *to;
    unsigned flags;
    bool order;
} link_loss;
link_loss link_rule_loss(ao_world *world, const link_rule *rule);

/* Gives a new route of messages its flags, its times and its pipeline. */
void links_apply_rules(ao_world *world, route *route);

#endif
