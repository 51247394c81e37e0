/* One run of a sweep of faults. Each fault that the contract allows at a point is a choice, while faults are
 * left. A hold counts as one fault however it ends: each later delivery at its node is a choice to end it. */
#include "sweep/sweep.h"

#include "sim/inject.h"
#include "sim/point.h"

enum { MAX_OPEN_HOLDS = 16 };

typedef struct walk {
    sweep *sweep;
    ao_world *world;
    unsigned faults_left;
    size_t hold_count;
    event_reference holds[MAX_OPEN_HOLDS];
    int64_t *offered_us; /* by node: the last time at which an outage could start */
} walk;

_Static_assert((int)MAX_SWEPT_FAULTS <= (int)MAX_OPEN_HOLDS, "every fault may be a hold");

/* 0 for no fault, or else which of them, from 1. */
static uint32_t choose_among(walk *walk, uint32_t count) {
    uint32_t choice = walk->faults_left ? decisions_make(&walk->sweep->decisions, count + 1) : 0;
    walk->faults_left -= choice != 0;
    return choice;
}

/* Those below the limit, and the first that is not, since the limit cuts all of those down to the same. */
static uint32_t count_lengths(swept_lengths *lengths, int64_t limit_us, bool with_limit) {
    size_t count = 0;
    while (count < lengths->count && lengths->us[count] < limit_us) count++;
    count += with_limit && limit_us > 0 && count < lengths->count;
    lengths->used = MAX(lengths->used, count);
    return (uint32_t)count;
}

/* The forms that a kind of fault can take at one place: each of its lengths with each of its values. */
typedef struct forms {
    fault_kind kind;
    const swept_lengths *lengths; /* NULL if it has none */
    uint32_t count, values;
} forms;

static forms count_forms(walk *walk, fault_kind kind, uint32_t values, int64_t longest_us, bool with_limit) {
    sweep_request *request = &walk->sweep->request;
    length_kind length = fault_rows[kind].length;
    swept_lengths *lengths = !length                     ? NULL
                             : length == LENGTH_OF_DELAY ? &request->lags
                                                         : &request->downtimes;
    return (forms){kind, lengths, values * (lengths ? count_lengths(lengths, longest_us, with_limit) : 1),
                   values};
}

static fault form_at(const forms *forms, uint32_t place) {
    return (fault){.kind = forms->kind,
                   .value = fault_rows[forms->kind].highest_value ? 1 + place % forms->values : 0,
                   .length_us = forms->lengths ? forms->lengths->us[place / forms->values] : 0};
}

static forms forms_at_event(walk *walk, const event *event, fault_kind kind) {
    if (!inject_may(walk->world, event, kind)) return (forms){0};
    bool is_like_hold = kind == FAULT_LAG && event_task(event) == TASK_MESSAGE; /* at its longest */
    return count_forms(walk, kind, highest_value_at(event, kind),
                       MAX(inject_longest_us(walk->world, event, kind), 1), !is_like_hold);
}

/* At most one of them strikes. */
static void offer_one_of(walk *walk, event *event, const forms *all, size_t count) {
    uint32_t total = 0;
    for (size_t at = 0; at < count; at++) total += all[at].count;
    uint32_t choice = choose_among(walk, total);
    if (!choice--) return;
    for (; choice >= all->count; all++) choice -= all->count;
    fault fault = form_at(all, choice);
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

/* These fall between instants, so they start a microsecond after this one. */
static void offer_at_time(walk *walk, const ao_node *node) {
    ao_world *world = walk->world;
    int64_t at_us = world_now(world) + 1;
    if (walk->offered_us[node->index] == at_us || at_us >= world->clock->horizon_us) return;
    walk->offered_us[node->index] = at_us;
    FOR_EACH_FAULT_KIND(kind) {
        if (!(fault_rows[kind].points & AT_TIME) || !outage_may_begin(world, kind, node)) continue;
        forms forms = count_forms(walk, kind, MAX(fault_rows[kind].highest_value, 1),
                                  outage_length_us(world, at_us, MAX_TIME_US), true);
        uint32_t choice = choose_among(walk, forms.count);
        if (!choice) continue;
        fault fault = form_at(&forms, choice - 1);
        fault.event.node = node->name;
        fault.at_us = at_us;
        inject_later(world, &fault, NULL);
    }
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
    if (kind == POINT_HANDLER && event_task(event) == TASK_MESSAGE) offer_releases(walk, event);
    if (kind == POINT_HANDLER) offer_at_time(walk, event->route->node);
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
    walk walk = {.sweep = sweep,
                 .world = world,
                 .faults_left = sweep->request.faults,
                 .offered_us =
                     arena_zeroed(&world->for_run.arena, world->nodes->all.count * sizeof(int64_t))};
    FOR_EACH(node, world->nodes->all) offer_at_time(&walk, *node);
    for (int kind = 0; kind < POINT_KINDS; kind++) point_choose_at(world, kind, 0);
    trial_finish_with(trial, (chooser){choose, &walk});
    sweep->is_covering &= world->faults->fired.count == sweep->request.faults;
}
