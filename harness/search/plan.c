/* A plan: an input's records on top of a base schedule, turned into faults as the run goes. */
#include "search/plan.h"

#include "search/aimed.h"
#include "search/length.h"
#include "search/noise.h"
#include "search/reorder.h"
#include "search/shortening.h"
#include "sim/given.h"
#include "sim/inject.h"
#include "sim/model.h"
#include "sim/point.h"
#include "sweep/sweep.h"
#include "worker/serve.h"

typedef struct placed_directive {
    uint32_t point;
    const directive *directive;
} placed_directive;

typedef struct plan {
    const trial *trial;
    ao_world *world;
    points *points; /* the world's */
    noise noise;
    reorder reorder;
    extra_kinds extras;
    const placed_directive *next[POINT_KINDS]; /* each list is sorted, and ends at UINT32_MAX */
    placed_directive placed[MAX_DIRECTIVES + POINT_KINDS];
} plan;

static fault_kind extra_kind(const plan *plan, const directive *directive) {
    return plan->extras.kinds[directive->detail % plan->extras.count];
}

static point_kind point_kind_of(const plan *plan, const directive *directive) {
    if (directive->kind == DIRECTIVE_AIMED) return aimed_point(plan->trial, directive);
    if (directive->kind != DIRECTIVE_EXTRA || !plan->extras.count)
        return directive_meanings[directive->kind].point;
    unsigned points = points_to_draw_at(extra_kind(plan, directive));
    return (point_kind)(directive->value & 1 ? 31 - __builtin_clz(points) : __builtin_ctz(points));
}

/* One end of the event if it can have this outage, or else any node. */
static const ao_node *pick_victim(const ao_world *world, const route *route, uint32_t choice,
                                  unsigned needed) {
    const ao_node *end = choice & 1 && route->from ? route->from : route->node;
    if ((end->config.allow & needed) == needed) return end;
    return world->nodes->all.items[(choice >> 8) % world->nodes->all.count];
}

static void start_soon(plan *plan, const event *event, fault_kind kind, const directive *directive,
                       int64_t length_us) {
    const route *route = event->route;
    const fault_row *row = &fault_rows[kind];
    const ao_node *victim = pick_victim(plan->world, route, directive->value, row->flag);
    fault fault = {.kind = kind,
                   .event.node = victim->name,
                   .value = pick_value(directive->value, row->highest_value),
                   .at_us = world_now(plan->world) + 1,
                   .length_us = row->length ? length_us : 0};
    if (!(directive->detail & 3))
        fault.at_us += length_on_route(plan->world, route, (uint16_t)(directive->value >> 16));
    if (kind == FAULT_CUT) {
        if (route->from == route->node) return;
        if (directive->value & 2 && route->from)
            fault.peers = (victim == route->node ? route->from : route->node)->name;
        fault.one_way = !(directive->value & 12);
    }
    inject_later(plan->world, &fault, NULL);
}

static void strike_now(plan *plan, event *event, fault_kind kind, uint32_t bits, int64_t length_us) {
    uint32_t highest = fault_rows[kind].highest_value ? highest_value_at(event, kind) : 0;
    inject(plan->world, event, kind, length_us, pick_value(bits, highest));
}

static void follow_extra(plan *plan, point_kind point, event *event, directive directive, int64_t length_us) {
    fault_kind kind = extra_kind(plan, &directive);
    unsigned points = fault_rows[kind].points;
    directive.detail = (uint8_t)(directive.value >> 2);
    length_us = length_for_kind(plan->trial, event, kind, directive.value, length_us);
    if (point == POINT_HANDLER && points & AT_TIME && (!(points & AT(point)) || directive.value & 2))
        start_soon(plan, event, kind, &directive, length_us);
    else
        strike_now(plan, event, kind, directive.value, length_us);
}

__attribute__((always_inline)) static inline void follow(plan *plan, point_kind point, event *event,
                                                         const directive *directive, int64_t length_us) {
    ao_world *world = plan->world;
    const directive_meaning *meaning = &directive_meanings[directive->kind];
    switch (directive->kind) {
    case DIRECTIVE_BRANCH:
    case DIRECTIVE_NOISE: noise_start(&plan->noise, plan->trial, &plan->extras, directive); break;
    case DIRECTIVE_PERMUTE:
        reorder_permute(&plan->reorder, world, event, 2 + directive->detail % (MAX_PERMUTED - 1),
                        directive->value);
        break;
    case DIRECTIVE_HOLD:
        reorder_overtake(&plan->reorder, world, event, POINT_ARRIVAL, 1 + directive->detail % 4);
        break;
    case DIRECTIVE_ANSWER: strike_now(plan, event, event->route->id.asks, directive->value, length_us); break;
    case DIRECTIVE_EXTRA: follow_extra(plan, point, event, *directive, length_us); break;
    case DIRECTIVE_AIMED: aimed_strike(plan->trial, &plan->reorder, event, directive); break;
    default:
        if (meaning->is_timed)
            start_soon(plan, event, meaning->fault, directive, length_us);
        else
            inject(world, event, meaning->fault, length_us, 0);
    }
}

static bool is_reordering(const plan *plan, point_kind kind) {
    return plan->reorder.watching[kind];
}

static void ask_again(plan *plan, point_kind kind) {
    points_choose_at(&plan->points[kind], is_reordering(plan, kind)
                                              ? 0
                                              : MIN(plan->next[kind]->point, noise_next(&plan->noise, kind)));
}

static void choose(void *self, point_kind kind, event *event) {
    plan *plan = self;
    uint32_t point = plan->points[kind].count;
    if (is_reordering(plan, kind)) reorder_see(&plan->reorder, plan->world, kind, event);
    while (plan->next[kind]->point <= point) {
        const directive *directive = plan->next[kind]++->directive;
        follow(plan, kind, event, directive, length_on_route(plan->world, event->route, directive->length));
        for (int other = 0; other < POINT_KINDS; other++) ask_again(plan, other);
    }
    strike drawn;
    if (plan->noise.extra.next[kind] <= point &&
        noise_draw_extra(&plan->noise, plan->world, kind, event, &drawn))
        follow_extra(plan, kind, event, drawn.directive, drawn.length_us);
    if (plan->noise.next[kind] <= point && noise_draw(&plan->noise, plan->world, kind, event, &drawn))
        follow(plan, kind, event, &drawn.directive, drawn.length_us);
    ask_again(plan, kind);
}

/* Noise at position 0 starts before the first step, since a model may do much before any message arrives. */
static placed_directive *place_directives(plan *plan, const input *input, point_kind kind,
                                          placed_directive *list) {
    uint64_t span = 2 * (uint64_t)plan->trial->reference.points[kind] + 4;
    placed_directive *end = list;
    for (const directive *directive = input->directives; directive < input->directives + input->count;
         directive++) {
        if (point_kind_of(plan, directive) != kind) continue;
        if (directive->kind == DIRECTIVE_NOISE && !directive->position) {
            noise_start(&plan->noise, plan->trial, &plan->extras, directive);
            continue;
        }
        placed_directive placed = {directive->kind == DIRECTIVE_BRANCH
                                       ? MIN(directive->position, UINT32_MAX - 1)
                                       : 1 + (uint32_t)(directive->position * span >> 32),
                                   directive},
                         *slot = end++;
        for (; slot > list && slot[-1].point > placed.point; slot--) *slot = slot[-1];
        *slot = placed;
    }
    *end = (placed_directive){UINT32_MAX, NULL};
    plan->next[kind] = list;
    return end + 1;
}

void plan_run(trial *trial, const faults *base, const char *file, const input *input) {
    plan plan; /* most of it is set only when it is used */
    plan.trial = trial;
    plan.world = trial->world;
    plan.points = plan.world->faults->points;
    reorder_begin(&plan.reorder);
    noise_silence(&plan.noise);
    trial_begin(trial);
    extra_kinds_list(&plan.extras, plan.world->contract->allowed);
    for (size_t at = 0; base && at < base->count; at++) given_add(plan.world, &base->items[at], file);
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_AIMED &&
            aimed_point(trial, &input->directives[at]) == POINT_KINDS)
            aimed_strike(trial, &plan.reorder, NULL, &input->directives[at]);
    placed_directive *list = plan.placed;
    for (int kind = 0; kind < POINT_KINDS; kind++) list = place_directives(&plan, input, kind, list);
    for (int kind = 0; kind < POINT_KINDS; kind++) ask_again(&plan, kind);
    trial_finish_with(trial, (chooser){choose, &plan});
}

void plan_choose_context(const ao_model *model, const input *input, context *context) {
    if (context->own_commands) return;
    directive chosen = input_context(input);
    if (!context->scenario)
        context->scenario =
            name_of(model_scenario(model, directive_scenario(&chosen, model_scenario_count(model)))->name);
    if (!context->workload) context->workload = chosen.value;
}

static void choose_context_from_bytes(const ao_model *model, const void *bytes, size_t size,
                                      context *context) {
    input input;
    input_decode(&input, bytes, size);
    plan_choose_context(model, &input, context);
}

static void run_bytes(trial *trial, const faults *base, const char *file, const void *bytes, size_t size) {
    input input;
    input_decode(&input, bytes, size);
    plan_run(trial, base, file, &input);
}

void plan_serve(const ao_model *model, int mailbox, int socket) {
    worker_serve(model, (searcher){choose_context_from_bytes, run_bytes, sweep_continue, shortening_search},
                 mailbox, socket);
}
