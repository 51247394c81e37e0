/* Draws one fault, with its times taken from the steps of an earlier run. */
#include "search/aimed.h"

#include "search/directive.h"
#include "search/length.h"
#include "sim/cut.h"
#include "sim/inject.h"

/* Past so many nodes, cuts come from a few hundred seeds: see cut_between(). */
enum { MOST_NODES_CUT_FREELY = 12, SEEDS_OF_CUTS = 256 };

static uint32_t below(aim *aim, size_t bound) {
    return (uint32_t)random_below(&aim->random, bound);
}

/* Half the time a near one. */
static size_t draw_distance(aim *aim, size_t bound) {
    return below(aim,
                 below(aim, 2) ? bound : MIN((size_t)2 << below(aim, octave_of((int64_t)bound) + 1), bound));
}

/* One from that time on, at the node if one is given; or NULL. */
static const step *draw_step(aim *aim, int64_t from_us, const ao_node *node) {
    const step *first = aim->steps, *end = first + aim->step_count;
    size_t count = 0;
    while (first < end && first->at_us < from_us) first++;
    for (const step *next = first; next < end; next++) count += !node || next->route->node == node;
    for (size_t left = draw_distance(aim, count); first < end; first++)
        if ((!node || first->route->node == node) && !left--) return first;
    return NULL;
}

/* One that ends right after a step, or that puts something which follows from its end there. */
static int64_t draw_length(aim *aim, int64_t from_us, const ao_node *node, const route *route) {
    if (aim->end_count && !below(aim, 3)) {
        int64_t end_us = aim->ends_us[below(aim, aim->end_count)];
        if (end_us > from_us) return end_us - from_us;
    }
    uint32_t way = below(aim, 8);
    const step *moved = way < 2 ? draw_step(aim, from_us, NULL) : NULL;
    if (moved) from_us = moved->at_us, node = moved->route->node;
    const step *passed = way < 6 ? draw_step(aim, from_us, way == 2 ? NULL : node) : NULL;
    if (!passed) return length_on_route(aim->trial->world, route, (uint16_t)below(aim, LONGEST + 1));
    int64_t length_us = passed->at_us - from_us + (below(aim, 4) != 0);
    return MAX(way == 2 ? length_us - passed->route->latency_us : length_us, 1);
}

/* The route's node from all or from its sender, or else any two groups. */
static void draw_cut(aim *aim, const route *route, fault *cut) {
    uint32_t way = below(aim, 8);
    if (way < 5) {
        if (way < 2 && route->from && route->from != route->node) cut->peers = route->from->name;
        cut->one_way = !below(aim, 4);
        return;
    }
    size_t count = aim->trial->world->nodes->all.count;
    uint64_t random = count > MOST_NODES_CUT_FREELY ? below(aim, SEEDS_OF_CUTS) : random_next(&aim->random);
    uint8_t *sides = arena_take(&aim->trial->world->for_run.arena, count);
    bool has_outsiders = !random_below(&random, 3);
    for (size_t at = 0; at < count; at++)
        sides[at] = (uint8_t)(FAR_SIDE - random_below(&random, 2 + has_outsiders));
    size_t near = random_below(&random, count);
    sides[near] = NEAR_SIDE;
    size_t far = random_below(&random, count - 1);
    sides[far + (far >= near)] = FAR_SIDE;
    *cut = cut_between(aim->trial->world, sides, !below(aim, 4));
}

/* Among those that can strike the event, or else the node at a time. */
static fault_kind draw_kind(aim *aim, unsigned point, const event *event, const ao_node *node) {
    fault_kind chosen = fault_kind_count;
    uint32_t total = 0;
    bool has_links = aim->trial->world->nodes->all.count > 1 && aim->trial->reference.points[POINT_ARRIVAL];
    FOR_EACH_FAULT_KIND(kind) {
        if (!(fault_rows[kind].points & point) || (kind == FAULT_CUT && !has_links) ||
            !(event ? inject_may(aim->trial->world, event, kind)
                    : outage_may_begin(aim->trial->world, kind, node)))
            continue;
        uint32_t weight = kind == FAULT_CUT || kind == FAULT_HOLD ? 2 : 1;
        if (below(aim, total += weight) < weight) chosen = kind;
    }
    return chosen;
}

void aim_at_time(aim *aim, const route *route, int64_t at_us) {
    fault fault = {.kind = draw_kind(aim, AT_TIME, NULL, route->node), .event.node = route->node->name};
    if (fault.kind == fault_kind_count) return;
    if (fault.kind == FAULT_CUT) draw_cut(aim, route, &fault);
    fault.at_us = at_us;
    fault.value = pick_value(below(aim, UINT32_MAX), fault_rows[fault.kind].highest_value);
    if (fault_has_length(&fault))
        fault.length_us =
            draw_length(aim, at_us, below(aim, 2) && fault.kind != FAULT_CUT ? route->node : NULL, route);
    if (fault_kind_is_of_clock(fault.kind)) {
        fault.length_us = length_for_kind(aim->trial, NULL, fault.kind, aim->random, fault.length_us);
        if (!aim->trial->world->run.has_booted && below(aim, 2)) fault.at_us = 0;
    }
    inject_later(aim->trial->world, &fault, NULL);
}

void aim_at_event(aim *aim, point_kind point, event *event) {
    const route *route = event->route;
    fault_kind kind = draw_kind(aim, AT(point), event, NULL);
    if (kind == FAULT_HOLD) {
        size_t steps = 1;
        for (size_t at = 0; at < aim->step_count; at++) steps += aim->steps[at].route->node == route->node;
        reorder_overtake(aim->reorder, aim->trial->world, event, POINT_HANDLER,
                         1 + (unsigned)draw_distance(aim, steps));
    } else if (kind < fault_kind_count) {
        uint32_t value = pick_value(below(aim, UINT32_MAX), highest_value_at(event, kind));
        int64_t length_us = draw_length(aim, world_now(aim->trial->world), route->node, route);
        inject(aim->trial->world, event, kind,
               length_for_kind(aim->trial, event, kind, aim->random, length_us), value);
    }
}

point_kind aimed_point(const trial *trial, const directive *directive) {
    static const point_kind points[] = {POINT_ARRIVAL, POINT_ARRIVAL, POINT_ARRIVAL, POINT_KINDS,
                                        POINT_KINDS,   POINT_HANDLER, POINT_TIMER,   POINT_EFFECT};
    if (trial->context.has_windows && directive->detail / COUNT_OF(points) % 4 == 0) return POINT_COMMAND;
    point_kind point = points[directive->detail % COUNT_OF(points)];
    unsigned needed = point == POINT_TIMER ? AO_LATE_TIMERS : point == POINT_EFFECT ? AO_CRASH : 0;
    return needed & ~trial->world->contract->allowed ? POINT_ARRIVAL : point;
}

void aimed_strike(const trial *trial, reorder *reorder, event *event, const directive *directive) {
    aim aim = {trial, reorder, trial->reference.steps, trial->reference.step_count,
               .random = hash_pair(directive->value, directive->length)};
    point_kind point = aimed_point(trial, directive);
    if (point == POINT_HANDLER && (below(&aim, 2) || !(event->route->node->config.allow & AO_CRASH))) {
        aim_at_time(&aim, event->route, world_now(trial->world) + 1);
    } else if (event) {
        aim_at_event(&aim, point, event);
    } else if (aim.step_count) {
        const step *step = &aim.steps[below(&aim, aim.step_count)];
        aim_at_time(&aim, step->route, step->at_us + below(&aim, 2));
    }
}
