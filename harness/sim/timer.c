/* Timers. An occurrence is counted when a timer comes due, so cancelled ones do not shift the numbers. */
#include "sim/timer.h"

#include "sim/dispatch.h"
#include "sim/ending.h"
#include "sim/outage.h"
#include "sim/tracing.h"

enum { MOST_TIMERS = 1 << 26 };

KEY_SPACE(groups);

/* A timer's id is its place among these, from 1. Those of one name, and of one group, are chained from the
 * latest, so that to cancel some costs nothing for the others. Those that are over are taken out as they are
 * met. */
enum { BY_NAME, BY_GROUP, CHAINS };
struct timer_entry {
    event *timer; /* NULL once it is over */
    uint32_t earlier[CHAINS];
};

static uint32_t *chain_of_name(const ao_world *world, route *route) {
    if (route->timers_run_number != world->run.number) route->latest_timer = 0;
    route->timers_run_number = world->run.number;
    return &route->latest_timer;
}

static uint32_t *chain_of_group(const ao_node *node, uint64_t group) {
    return run_entry(node->world, table_key(&groups, hash_pair(node->index, group)), sizeof(uint32_t));
}

static void enter(ao_world *world, event *timer) {
    uint32_t *heads[CHAINS] = {chain_of_name(world, timer->route),
                               timer->message.group ? chain_of_group(timer->route->node, timer->message.group)
                                                    : &(uint32_t){0}};
    vector_push(world->clock->timers, (struct timer_entry){timer, {*heads[BY_NAME], *heads[BY_GROUP]}});
    timer->message.id = *heads[BY_NAME] = *heads[BY_GROUP] = (uint32_t)world->clock->timers.count;
    if (timer->message.id == MOST_TIMERS)
        world_cut_off(world, "the run was cut off after it had set %d timers", MOST_TIMERS);
}

static void record_timer(ao_world *world, ao_site site, const event *timer, const char *verb,
                         int64_t after_us) {
    text when = {0};
    if (after_us) text_add_duration(&when, after_us);
    world_record_text(
        world, site, (record){.kind = RECORD_TIMER, .event = timer->route->id, .subject = (uint64_t)after_us},
        "%s%s", verb, text_string(&when));
    text_free(&when);
}

static int64_t due_after(const ao_node *node, int64_t length_us) {
    return node->process->clock.drift ? local_clock_after(node, length_us)
                                      : world_now(node->world) + length_us;
}

uint64_t ao_timer_set_at(ao_site site, ao_node *node, ao_timer config) {
    if (!require_handler_of(node, site, "ao_timer_set")) return 0;
    ao_world *world = node->world;
    route *route = route_require(world, site, EVENT_TIMER, NULL, node, config.name);
    if (!route || !payload_is_valid(world, site, config.payload, config.size) || world->run.stopped) return 0;
    int64_t after_us = config.after_us > 0 ? MIN(config.after_us, MAX_TIME_US) : AO_MS(1);
    event *timer = event_make(world, TASK_TIMER, route, due_after(node, after_us));
    event_copy_payload(world, timer, config.payload, config.size);
    timer->message.group = config.group;
    enter(world, timer);
    timer->period_us = config.periodic ? after_us : 0;
    world->clock->periodic_timers += config.periodic;
    world->clock->timer_octaves |= UINT64_C(1) << octave_of(after_us);
    world->run.deeds |= route->deed;
    timer->previous = NULL;
    timer->next = node->timers;
    if (node->timers) node->timers->previous = timer;
    node->timers = timer;
    event_schedule(world, timer, timer->due_us);
    if (world_traces(world, RECORD_TIMER))
        record_timer(world, site, timer, config.periodic ? "every " : "in ", after_us);
    return timer->message.id;
}

static void unlink_timer(ao_world *world, event *timer) {
    *(timer->previous ? &timer->previous->next : &timer->route->node->timers) = timer->next;
    if (timer->next) timer->next->previous = timer->previous;
    world->clock->timers.items[timer->message.id - 1].timer = NULL;
    world->clock->periodic_timers -= timer->period_us != 0;
    timer->period_us = 0;
}

static void cancel(ao_world *world, event *timer) {
    unlink_timer(world, timer);
    if (timer != world->run.event) event_release(world, timer);
}

void timers_end(ao_world *world, ao_node *node) {
    while (node->timers) cancel(world, node->timers);
}

typedef struct visiting {
    ao_site site;
    ao_node *node;
    route *route; /* of the filter's name, or NULL */
    uint64_t group;
    bool cancels;
} visiting;

static bool visit_if_matching(const visiting *visiting, event *timer) {
    ao_world *world = visiting->node->world;
    if (!timer || timer->route->node != visiting->node ||
        (visiting->route && timer->route != visiting->route) ||
        (visiting->group && timer->message.group != visiting->group))
        return false;
    if (!visiting->cancels) return true;
    if (world_traces(world, RECORD_TIMER)) record_timer(world, visiting->site, timer, "cancelled", 0);
    world->run.deeds |= timer->route->deed >> 1;
    cancel(world, timer);
    return true;
}

static size_t visit_chain(const visiting *visiting, uint32_t *link, int chain) {
    size_t count = 0;
    while (*link) {
        struct timer_entry *entry = &visiting->node->world->clock->timers.items[*link - 1];
        count += visit_if_matching(visiting, entry->timer);
        if (entry->timer)
            link = &entry->earlier[chain];
        else
            *link = entry->earlier[chain];
    }
    return count;
}

static size_t visit_matching(ao_site site, ao_node *node, ao_timer_filter filter, bool cancels) {
    ao_world *world = node->world;
    route *route = filter.name ? route_require(world, site, EVENT_TIMER, NULL, node, filter.name) : NULL;
    visiting visiting = {site, node, route, filter.group, cancels};
    if (filter.name && !route) return 0;
    if (filter.id)
        return filter.id <= world->clock->timers.count &&
               visit_if_matching(&visiting, world->clock->timers.items[filter.id - 1].timer);
    if (filter.group) return visit_chain(&visiting, chain_of_group(node, filter.group), BY_GROUP);
    if (route) return visit_chain(&visiting, chain_of_name(world, route), BY_NAME);
    size_t count = 0;
    for (const event *timer = node->timers; timer; timer = timer->next) count++;
    return count;
}

size_t ao_timer_cancel_at(ao_site site, ao_node *node, ao_timer_filter filter) {
    /* An id that was never set is 0, and must not cancel everything. */
    if (!require_handler_of(node, site, "ao_timer_cancel") || (!filter.name && !filter.group && !filter.id))
        return 0;
    return visit_matching(site, node, filter, true);
}

size_t ao_timer_count_at(ao_site site, ao_node *node, ao_timer_filter filter) {
    node_note_read(node);
    return require_run(node, site, "ao_timer_count") ? visit_matching(site, node, filter, false) : 0;
}

static void arm_again(ao_world *world, event *timer) {
    timer->order = (uint64_t)TASK_TIMER << TASK_SHIFT | ++world->clock->sequence;
    timer->natural_us = due_after(timer->route->node, timer->period_us);
    timer->seen = false;
    timer->waited = 0;
    event_schedule(world, timer, timer->natural_us);
}

void timer_come_due(ao_world *world, event *timer) {
    timer->delayed = false;
    if (!timer->seen) {
        timer->seen = true;
        timer->occurrence = route_next_occurrence(world, timer->route);
        point_pass(world, POINT_TIMER, timer);
        if (timer->delayed) return;
    }
    if (timer->route->node->outage) {
        outage_await(world, timer->route->node->outage, timer);
        return;
    }
    if (!timer->period_us) unlink_timer(world, timer);
    bool cut_short = dispatch(world, timer);
    if (timer->period_us)
        arm_again(world, timer);
    else
        event_release(world, timer);
    if (cut_short) outage_after_handler(world);
}
