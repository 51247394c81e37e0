/* One run of a sweep of faults. Each fault that the contract allows at a point is a choice, while faults are
 * left. A hold counts as one fault however it ends: each later handler at its node is a choice to end it. */
#include "sweep/sweep.h"

#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/loop.h"
#include "sim/point.h"
#include "sweep/crossings.h"
#include "sweep/cuts.h"

enum { MAX_OPEN_HOLDS = 16 };

typedef struct walk {
    sweep *sweep;
    ao_world *world;
    unsigned faults_left;
    size_t hold_count;
    event_reference holds[MAX_OPEN_HOLDS];
    int64_t *offered_us;  /* by node: the last time at which an outage could start */
    bool needs_group_cut; /* to be a schedule of its round */
    crossings crossings;
} walk;

_Static_assert((int)MAX_SWEPT_FAULTS <= (int)MAX_OPEN_HOLDS, "every fault may be a hold");

static bool is_exact(const walk *walk) {
    return walk->sweep->request.round == ROUND_EXACT;
}

/* 0 for no fault, or else which of them, from 1. */
static uint32_t choose_among(walk *walk, uint32_t count) {
    uint32_t choice =
        walk->faults_left > walk->needs_group_cut ? decisions_make(&walk->sweep->decisions, count + 1) : 0;
    walk->faults_left -= choice != 0;
    return choice;
}

/* Those below the limit, and the first that is not, since the limit cuts all of those down to the same. */
static uint32_t count_lengths(swept_lengths *lengths, int64_t limit_us, bool with_limit) {
    size_t count = 0;
    while (count < lengths->count && lengths->us[count] < limit_us) count++;
    count += with_limit && count < lengths->count;
    lengths->used = MAX(lengths->used, count);
    return (uint32_t)count;
}

/* The forms that a kind of fault can take at one place: each of its lengths with each of its values. */
typedef struct forms {
    fault_kind kind;
    const swept_lengths *lengths; /* NULL if it has none, or an exact one */
    int64_t longest_us;
    uint32_t count, values;
    int64_t own_us[2]; /* its lengths, if its row has a scale of its own */
} forms;

static forms count_forms(walk *walk, fault_kind kind, uint32_t values, int64_t longest_us, bool with_limit) {
    sweep_request *request = &walk->sweep->request;
    length_kind length = fault_rows[kind].length;
    swept_lengths *lengths = !length || is_exact(walk)   ? NULL
                             : length == LENGTH_OF_DELAY ? &request->lags
                                                         : &request->downtimes;
    return (forms){kind,       lengths,
                   longest_us, values * (lengths ? count_lengths(lengths, longest_us, with_limit) : 1),
                   values,     {0}};
}

/* The ends of its window, or in an exact round every time that matters. */
static forms forms_of_move(const walk *walk, const command *command) {
    forms forms = {.kind = FAULT_MOVE, .longest_us = command->window.latest_us, .values = 1};
    if (is_exact(walk) || command->window.earliest_us < command->at_us)
        forms.own_us[forms.count++] = command->window.earliest_us;
    if (!is_exact(walk) && command->window.latest_us > command->at_us)
        forms.own_us[forms.count++] = command->window.latest_us;
    return forms;
}

/* The bound and half of it, either way. Any size can change what a node computes, so none is exact. */
static forms forms_of_clock(walk *walk, fault_kind kind) {
    int64_t bound = clock_bound(walk->world, kind);
    walk->sweep->has_clocks = true;
    return (forms){
        .kind = kind, .count = 2 * CLOCK_BEHIND, .values = CLOCK_BEHIND, .own_us = {(bound + 1) / 2, bound}};
}

static fault form_at(const forms *forms, uint32_t place) {
    uint32_t values = MAX(forms->values, 1);
    return (fault){.kind = forms->kind,
                   .value = fault_rows[forms->kind].highest_value ? 1 + place % values : 0,
                   .length_us =
                       forms->lengths ? forms->lengths->us[place / values] : forms->own_us[place / values]};
}

/* NULL unless its length is exact. */
static open_length *decide_length(walk *walk, const forms *forms, const event *event, fault *fault) {
    if (!is_exact(walk) || !fault_has_length(fault) || fault_kind_is_of_clock(fault->kind)) return NULL;
    fault_action action = fault_rows[fault->kind].action;
    int64_t least_us =
        action == ACTION_MOVE ? fault->length_us : action != ACTION_DUPLICATE && action != ACTION_CRASH;
    open_length *length =
        crossings_open(&walk->crossings, fault_rows[fault->kind].length == LENGTH_OF_OUTAGE ? NULL : event,
                       least_us, forms->longest_us);
    fault->length_us = length->us;
    return length;
}

static forms forms_at_event(walk *walk, const event *event, fault_kind kind) {
    if (!inject_may(walk->world, event, kind)) return (forms){0};
    if (kind == FAULT_MOVE) return forms_of_move(walk, event->command);
    bool is_like_hold = kind == FAULT_LAG && event_task(event) == TASK_MESSAGE; /* at its longest */
    return count_forms(walk, kind, highest_value_at(event, kind), inject_longest_us(walk->world, event, kind),
                       !is_like_hold);
}

/* At most one of them strikes. */
static void offer_one_of(walk *walk, event *event, const forms *all, size_t count) {
    uint32_t total = 0;
    for (size_t at = 0; at < count; at++) total += all[at].count;
    uint32_t choice = choose_among(walk, total);
    if (!total || !choice--) return;
    for (; choice >= all->count; all++) choice -= all->count;
    fault fault = form_at(all, choice);
    open_length *length = decide_length(walk, all, event, &fault);
    if (length) length->fired = walk->world->faults->fired.count + 1;
    if (inject(walk->world, event, fault.kind, fault.length_us, fault.value) && fault.kind == FAULT_HOLD)
        walk->holds[walk->hold_count++] = event_refer(event);
}

static void offer_at_event(walk *walk, point_kind point, event *event) {
    forms fates[MAX_FAULT_KINDS];
    size_t fate_count = 0;
    FOR_EACH_FAULT_KIND(kind) {
        if (!(fault_rows[kind].points & AT(point))) continue;
        fates[fate_count] = forms_at_event(walk, event, kind);
        if (fault_kind_is_fate(kind))
            fate_count++;
        else
            offer_one_of(walk, event, &fates[fate_count], 1);
    }
    offer_one_of(walk, event, fates, fate_count);
}

static forms forms_at_time(walk *walk, const ao_node *node, fault_kind kind, int64_t at_us) {
    ao_world *world = walk->world;
    if (!(fault_rows[kind].points & AT_TIME) || at_us >= world->clock->horizon_us ||
        !outage_may_begin(world, kind, node))
        return (forms){0};
    if (fault_kind_is_of_clock(kind)) return forms_of_clock(walk, kind);
    return count_forms(walk, kind, MAX(fault_rows[kind].highest_value, 1),
                       outage_length_us(world, at_us, MAX_TIME_US), true);
}

static void strike_later(walk *walk, const forms *forms, fault fault) {
    open_length *length = decide_length(walk, forms, NULL, &fault);
    inject_later(walk->world, &fault, length ? &length->fired : NULL);
}

static void offer_at_time(walk *walk, const ao_node *node, int64_t at_us) {
    if (walk->offered_us[node->index] == at_us) return;
    walk->offered_us[node->index] = at_us;
    FOR_EACH_FAULT_KIND(kind) {
        if ((kind == FAULT_CUT && is_exact(walk)) ||
            (!walk->world->run.has_booted && !at_us && !fault_kind_is_of_clock(kind)))
            continue;
        forms forms = forms_at_time(walk, node, kind, at_us);
        uint32_t choice = choose_among(walk, forms.count);
        if (!choice) continue;
        fault fault = form_at(&forms, choice - 1);
        fault.event.node = node->name;
        fault.at_us = at_us;
        strike_later(walk, &forms, fault);
    }
}

/* These fall between instants, so they start a microsecond after this one. */
static void offer_after_instant(walk *walk, const ao_node *node) {
    offer_at_time(walk, node, world_now(walk->world) + 1);
}

static void offer_cut(walk *walk, event *const *messages, size_t count) {
    decisions *decisions = &walk->sweep->decisions;
    const event *stopped = messages[count - 1];
    forms forms = forms_at_time(walk, stopped->route->node, FAULT_CUT, stopped->due_us);
    if (!forms.count || !walk->faults_left || !decisions_make(decisions, 2)) return;
    walk->faults_left--;
    walk->needs_group_cut = false;
    fault cut;
    if (!cuts_decide(walk->world, decisions, messages, count, !is_exact(walk), &cut)) {
        world_cut_off(walk->world, "this cut is tried elsewhere");
        return;
    }
    cut.at_us = stopped->due_us;
    cut.length_us = form_at(&forms, decisions_make(decisions, forms.count)).length_us;
    strike_later(walk, &forms, cut);
}

/* A cut does nothing until it stops a message, so it starts with one. Other outages start at the last moment
 * too, if they could not otherwise last until then. */
static void offer_before_instant(walk *walk) {
    ao_world *world = walk->world;
    events due = {0};
    size_t messages = 0;
    bool has_cuts = world->nodes->all.count <= MOST_NODES_SWEPT_IN_GROUPS;
    world_list_next(world, &due);
    FOR_EACH(event, due) {
        const route *route = (*event)->route;
        if (route && is_exact(walk) && world->contract->max_outage_us < (*event)->due_us)
            offer_at_time(walk, route->node, (*event)->due_us);
        if (!has_cuts || event_task(*event) != TASK_MESSAGE || !route || route->from == route->node) continue;
        due.items[messages++] = *event;
        if (!world->run.stopped) offer_cut(walk, due.items, messages);
    }
    vector_free(due);
}

/* For as long as there is something to offer or to follow. */
static void go_event_by_event(walk *walk) {
    ao_world *world = walk->world;
    world_boot(world);
    int64_t offered_us = -1;
    for (const event *next; world_is_within_limit(world) && (next = world_next_event(world)) &&
                            world_lasts_until(world, next->due_us) &&
                            (walk->crossings.count || (walk->faults_left && !faults_have_ended(world)));) {
        crossings_look_at(&walk->crossings, next);
        if (next->due_us > offered_us && walk->faults_left) {
            offered_us = next->due_us;
            offer_before_instant(walk);
        } else {
            crossings_advance(&walk->crossings, next);
        }
    }
    vector_free(walk->crossings.by_step);
}

static void offer_releases(walk *walk, event *delivered) {
    for (size_t at = walk->hold_count; at--;) {
        event *held = event_follow(walk->holds[at]);
        bool is_open = held && held->held;
        if (is_open &&
            (held->route->node != delivered->route->node || !decisions_make(&walk->sweep->decisions, 2)))
            continue;
        if (is_open) inject_hold_until(walk->world, held, delivered);
        walk->holds[at] = walk->holds[--walk->hold_count];
    }
}

static void offer(walk *walk, point_kind kind, event *event) {
    if (kind == POINT_HANDLER) offer_releases(walk, event);
    if (kind == POINT_HANDLER) offer_after_instant(walk, event->route->node);
    offer_at_event(walk, kind, event);
}

static void choose(void *self, point_kind kind, event *event) {
    walk *walk = self;
    if (!faults_have_ended(walk->world) && (walk->faults_left || walk->hold_count))
        offer(walk, kind, event);
    else
        point_choose_at(walk->world, kind, UINT32_MAX);
}

void sweep_run_faults(trial *trial, sweep *sweep) {
    ao_world *world = trial->world;
    trial_begin(trial);
    *(world->nodes->all.count > MOST_NODES_SWEPT_IN_GROUPS ? &sweep->has_too_many_nodes
                                                           : &sweep->has_groups) |=
        world->nodes->all.count >= 4;
    size_t size = world->nodes->all.count * sizeof(int64_t);
    walk walk = {.sweep = sweep,
                 .world = world,
                 .faults_left = sweep->request.faults,
                 .offered_us = memset(arena_take(&world->for_run.arena, size), -1, size),
                 .needs_group_cut = sweep->request.round == ROUND_GROUPS,
                 .crossings = {.world = world, .decisions = &sweep->decisions}};
    FOR_EACH(node, world->nodes->all) {
        offer_at_time(&walk, *node, 0);
        offer_after_instant(&walk, *node);
    }
    for (int kind = 0; kind < POINT_KINDS; kind++) point_choose_at(world, kind, 0);
    world->faults->chooser = (chooser){choose, &walk};
    if (sweep->request.round != ROUND_LISTED) go_event_by_event(&walk);
    trial_finish_with(trial, world->faults->chooser);
    sweep->is_covering &= world->faults->fired.count == sweep->request.faults && !walk.needs_group_cut;
}
