/* A plan: an input's records on top of a base schedule, turned into faults as the run goes. */
#include "search/plan.h"

#include "search/length.h"
#include "search/noise.h"
#include "search/reorder.h"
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
    noise noise;
    reorder reorder;
    const placed_directive *next[POINT_KINDS]; /* each list is sorted, and ends at UINT32_MAX */
    placed_directive placed[MAX_DIRECTIVES + POINT_KINDS];
} plan;

static point_kind point_kind_of(directive_kind kind) {
    switch (kind) {
    case DIRECTIVE_CONTEXT: return POINT_KINDS;
    case DIRECTIVE_CRASH_BEFORE_HANDLER: return POINT_HANDLER;
    case DIRECTIVE_CRASH_AFTER_EFFECT: return POINT_EFFECT;
    case DIRECTIVE_LATE_TIMER: return POINT_TIMER;
    case DIRECTIVE_MAYBE: return POINT_MAYBE;
    default: return POINT_ARRIVAL;
    }
}

/* One end of the event if it can have this outage, or else any node. */
static const ao_node *pick_victim(const ao_world *world, const route *route, uint32_t choice,
                                  unsigned needed) {
    const ao_node *end = choice & 1 && route->from ? route->from : route->node;
    if ((end->config.allow & needed) == needed) return end;
    return world->nodes.items[(choice >> 8) % world->nodes.count];
}

static void start_outage(plan *plan, const event *event, const directive *directive, int64_t length_us) {
    const route *route = event->route;
    fault fault = {.kind = directive->kind == DIRECTIVE_CUT     ? FAULT_CUT
                           : directive->kind == DIRECTIVE_PAUSE ? FAULT_PAUSE
                                                                : FAULT_CRASH,
                   .at_us = plan->world->run.now_us + 1,
                   .length_us = length_us};
    const ao_node *victim = pick_victim(plan->world, route, directive->value,
                                        fault.kind == FAULT_CUT     ? 0
                                        : fault.kind == FAULT_PAUSE ? AO_PAUSE
                                                                    : AO_CRASH);
    fault.event.node = victim->name;
    if (!(directive->detail & 3))
        fault.at_us += length_on_route(plan->world, route, (uint16_t)(directive->value >> 16));
    if (fault.kind == FAULT_CUT) {
        if (route->from == route->node) return;
        if (directive->value & 2) fault.peers = (victim == route->node ? route->from : route->node)->name;
        fault.one_way = !(directive->value & 12);
    }
    inject_later(plan->world, &fault, NULL);
}

static void express(plan *plan, event *event, const directive *directive, int64_t length_us) {
    ao_world *world = plan->world;
    switch (directive->kind) {
    case DIRECTIVE_NOISE: noise_start(&plan->noise, plan->trial, directive); break;
    case DIRECTIVE_PERMUTE:
        reorder_permute(&plan->reorder, world, event, 2 + directive->detail % (MAX_PERMUTED - 1),
                        directive->value);
        break;
    case DIRECTIVE_HOLD: reorder_overtake(&plan->reorder, world, event, 1 + directive->detail % 4); break;
    case DIRECTIVE_LAG:
    case DIRECTIVE_LATE_TIMER: inject_lag(world, event, length_us); break;
    case DIRECTIVE_DROP: inject_drop(world, event); break;
    case DIRECTIVE_DUPLICATE: inject_duplicate(world, event, length_us); break;
    case DIRECTIVE_CRASH_BEFORE_HANDLER:
    case DIRECTIVE_CRASH_AFTER_EFFECT: inject_crash(world, event, length_us); break;
    case DIRECTIVE_MAYBE: inject_maybe(world, event); break;
    default: start_outage(plan, event, directive, length_us); break;
    }
}

static bool is_reordering(const plan *plan, point_kind kind) {
    return kind == POINT_ARRIVAL && (plan->reorder.overtaking_count || plan->reorder.permutation_count);
}

static void ask_again(plan *plan, point_kind kind) {
    point_choose_at(plan->world, kind,
                    is_reordering(plan, kind) ? 0 : MIN(plan->next[kind]->point, plan->noise.next[kind]));
}

static void choose(void *self, point_kind kind, event *event) {
    plan *plan = self;
    uint32_t point = plan->world->run.points[kind].count;
    if (is_reordering(plan, kind)) reorder_see(&plan->reorder, plan->world, event);
    while (plan->next[kind]->point <= point) {
        const directive *directive = plan->next[kind]++->directive;
        express(plan, event, directive, length_on_route(plan->world, event->route, directive->length));
        for (int other = 0; other < POINT_KINDS; other++) ask_again(plan, other);
    }
    strike drawn;
    if (plan->noise.next[kind] <= point && noise_draw(&plan->noise, plan->world, kind, event, &drawn))
        express(plan, event, &drawn.directive, drawn.length_us);
    ask_again(plan, kind);
}

/* Noise at position 0 starts before the first step, since a model may do much before any message arrives. */
static placed_directive *place_directives(plan *plan, const input *input, point_kind kind,
                                          placed_directive *list) {
    uint64_t span = 2 * (uint64_t)plan->trial->reference.points[kind] + 4;
    placed_directive *end = list;
    for (const directive *directive = input->directives; directive < input->directives + input->count;
         directive++) {
        if (point_kind_of(directive->kind) != kind) continue;
        if (directive->kind == DIRECTIVE_NOISE && !directive->position) {
            noise_start(&plan->noise, plan->trial, directive);
            continue;
        }
        placed_directive placed = {1 + (uint32_t)(directive->position * span >> 32), directive},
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
    plan.reorder.overtaking_count = plan.reorder.permutation_count = 0;
    noise_silence(&plan.noise);
    trial_begin(trial);
    for (size_t at = 0; base && at < base->count; at++) given_add(plan.world, &base->items[at], file);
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
    worker_serve(model, (searcher){choose_context_from_bytes, run_bytes, sweep_continue}, mailbox, socket);
}
