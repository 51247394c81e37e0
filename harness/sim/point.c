/* The points that a model declares: choices and external effects. */
#include "sim/point.h"

#include "sim/ending.h"
#include "sim/tracing.h"

static bool may_ask(ao_site site, const ao_node *node, const char *call, uint32_t count) {
    if (!require_handler_of(node, site, call)) return false;
    if (!count || count > AO_MAX_CHOICES)
        world_mistake(node->world, site, "a choice must have from 1 to %u answers, not %u", AO_MAX_CHOICES,
                      count);
    return world_counts(node->world);
}

/* The one choice point. */
static uint32_t ask(ao_site site, ao_node *node, fault_kind kind, const char *name, uint32_t count) {
    ao_world *world = node->world;
    event_id id = {EVENT_CHOICE, .node = node->name, .type = require_name(world, site, name, "a fault point"),
                   .asks = kind};
    if (!id.type || !fault_kind_is_allowed(kind, node->config.allow)) return 0;
    route *route = route_of_event(world, &id);
    event question = {.route = route,
                      .occurrence = route_next_occurrence(world, route),
                      .copy = 1,
                      .choices = MIN(count, MAX(fault_rows[kind].highest_value, 1) + 1)};
    world->faults->choices[kind]++;
    point_pass(world, POINT_CHOICE, &question);
    if (question.answer) world->run.deeds |= route->deed;
    if (world_traces(world, RECORD_CHOICE))
        world_record(world, site,
                     (record){.kind = RECORD_CHOICE,
                              .event = event_identity(&question),
                              .number = question.answer,
                              .detail = question.choices});
    return question.answer;
}

bool ao_maybe_at(ao_site site, ao_node *node, const char *name) {
    return may_ask(site, node, "ao_maybe", 2) && ask(site, node, FAULT_MAYBE, name, 2);
}

uint32_t ao_choose_at(ao_site site, ao_node *node, const char *name, uint32_t count) {
    return may_ask(site, node, "ao_choose", count) ? ask(site, node, FAULT_CHOOSE, name, count) : 0;
}

uint32_t ao_fault_point_at(ao_site site, ao_node *node, const char *keyword, const char *name,
                           uint32_t count) {
    if (!may_ask(site, node, "ao_fault_point", count)) return 0;
    fault_kind kind = fault_kind_named(keyword ? keyword : "");
    if (kind + 1 < fault_kind_count && fault_rows[kind + 1].shares_keyword) kind++;
    if (kind < fault_kind_count && fault_rows[kind].points == AT(POINT_CHOICE))
        return ask(site, node, kind, name, count);
    world_mistake(node->world, site, "there is no kind of fault \"%s\" with a {point}",
                  keyword ? keyword : "");
    return 0;
}

bool ao_has_healed(void) {
    const ao_world *world = world_required("ao_has_healed");
    return world_read_clock(world) >= world->clock->horizon_us;
}

bool ao_effect_at(ao_site site, ao_node *node, const char *name) {
    if (!require_handler_of(node, site, "ao_effect") || !world_counts(node->world)) return false;
    if (world_traces(node->world, RECORD_EFFECT))
        world_record_text(node->world, site, (record){.kind = RECORD_EFFECT}, "%s", name ? name : "");
    node->world->run.deeds |= 2;
    point_pass_effect(node->world);
    return true;
}
