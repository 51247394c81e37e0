/* Crashes, pauses and cuts, from their beginning to their end. */
#include "sim/outage.h"

#include "sim/cut.h"
#include "sim/dispatch.h"
#include "sim/lifecycle.h"
#include "sim/node.h"
#include "sim/store.h"
#include "sim/timer.h"
#include "sim/tracing.h"

outage *outage_make(ao_world *world, const fault *fault) {
    outage *made = arena_take(&world->for_run.arena, sizeof *made);
    *made = (outage){.fault = *fault,
                     .action = fault_rows[fault->kind].action,
                     .node = world_node(world, fault->event.node)};
    if (fault->peers || fault->companions) made->sides = cut_sides(world, fault);
    return made;
}

void node_lose_memory(ao_node *node, ao_start_cause next) {
    node->last_start.cause = next;
    node->needs_start = true;
    timers_end(node->world, node);
    store_roll_back(node);
    node_reset_memory(node, false);
    node->live_state = NULL;
    node->world->observer.crashed(node);
}

/* What a node of the same process started is gone with that process, until it is started again. */
static void crash(ao_world *world, ao_node *node) {
    bool is_gone = node->config.stopped && node->starter && node->starter->process == node->process;
    world_record(world, (ao_site){0}, (record){.kind = RECORD_CRASH, .node = node->name, .detail = is_gone});
    if (is_gone) node->outage = &while_stopped;
    node_lose_memory(node, is_gone ? AO_STARTED : AO_CRASHED);
}

void outage_begin(ao_world *world, outage *outage, size_t place) {
    int64_t end_us = world_now(world) + outage->fault.length_us;
    outage->place = place;
    outage->end = event_make(world, TASK_RECOVER, NULL, end_us);
    outage->end->outage = outage;
    event_schedule(world, outage->end, end_us);
    if (outage->action == ACTION_CUT) {
        vector_push(world->faults->cuts, outage);
        return;
    }
    world->faults->crashes += outage->action == ACTION_CRASH;
    outage->node->process->outage = outage;
    FOR_EACH(node, outage->node->process->nodes) {
        if ((*node)->outage) continue;
        (*node)->outage = outage;
        if (outage->action == ACTION_CRASH) crash(world, *node);
    }
}

void outage_after_handler(ao_world *world) {
    world->run.cut_short = false;
    size_t place = world->faults->cutting_short;
    outage_begin(world, outage_make(world, &world->faults->fired.items[place]), place);
}

static void start_node(ao_world *world, ao_node *node, uint32_t cause) {
    node->needs_start = false;
    node->last_start.count++;
    if (node->last_start.cause != AO_CRASHED && (node->last_start.count > 1 || node->config.stopped))
        world_record(world, (ao_site){0},
                     (record){.kind = RECORD_START, .node = node->name, .detail = node->last_start.cause});
    if (!node->config.start) return;
    event *start =
        event_make(world, TASK_CALL, route_find(world, EVENT_START, NULL, node, 0), world_now(world));
    start->occurrence = route_next_occurrence(world, start->route);
    start->cause = cause;
    bool cut_short = dispatch(world, start);
    event_release(world, start);
    if (cut_short) outage_after_handler(world);
}

void nodes_start(ao_world *world, ao_node *const *nodes, size_t count, uint32_t cause) {
    bool has_started = false;
    for (size_t at = 0; at < count; at++)
        if (!nodes[at]->outage) nodes[at]->live_state = nodes[at]->state;
    for (size_t at = 0; at < count && !world->run.stopped; at++) {
        if (nodes[at]->outage || !nodes[at]->needs_start) continue;
        start_node(world, nodes[at], cause);
        has_started = true;
    }
    for (size_t at = 0; has_started && at < count; at++)
        if (!nodes[at]->outage && !nodes[at]->plain) dispatch_after_step(world, nodes[at]);
}

static void record_recovery(ao_world *world, const outage *outage, const ao_node *node) {
    world_record(world, (ao_site){0},
                 (record){.kind = RECORD_RECOVER,
                          .node = node->name,
                          .number = (uint32_t)outage->place,
                          .detail = outage->fault.kind});
}

void outage_wake_waiting(ao_world *world) {
    FOR_EACH(waiting, world->faults->waiting)
        if (event_follow(*waiting)) event_schedule(world, waiting->event, world_now(world));
    world->faults->waiting.count = 0;
}

void outage_end(ao_world *world, outage *outage) {
    outage_wake_waiting(world);
    outage->end = NULL;
    if (outage->action == ACTION_CUT) {
        for (size_t at = 0; at < world->faults->cuts.count; at++)
            if (world->faults->cuts.items[at] == outage) vector_remove(world->faults->cuts, at);
        record_recovery(world, outage, outage->node);
        return;
    }
    process *process = outage->node->process;
    process->outage = NULL;
    FOR_EACH(node, process->nodes) {
        if ((*node)->outage != outage) continue;
        (*node)->outage = NULL;
        record_recovery(world, outage, *node);
    }
    nodes_start(world, process->nodes.items, process->nodes.count, 0);
}

static bool separates(const outage *cut, const ao_node *node, const ao_node *peer) {
    return cut->sides ? cut->sides[node->index] == NEAR_SIDE && cut->sides[peer->index] == FAR_SIDE
                      : cut->node == node && node != peer;
}

outage *outage_between(const ao_world *world, const ao_node *from, const ao_node *to) {
    if (node_is_stopped(to)) return to->outage;
    FOR_EACH(cut, world->faults->cuts)
        if (separates(*cut, from, to) || (!(*cut)->fault.one_way && separates(*cut, to, from))) return *cut;
    return to->outage;
}

hindrance outage_hindrance(const outage *outage) {
    if (!outage->end) return outage == &while_stopped ? HINDERED_STOPPED : HINDERED_RESTARTING;
    return outage->action == ACTION_CUT     ? HINDERED_CUT_OFF
           : outage->action == ACTION_PAUSE ? HINDERED_PAUSED
                                            : HINDERED_DOWN;
}

void outage_await(ao_world *world, outage *outage, event *event) {
    /* Each outage that ends wakes all that waits, and the trace need not tell that again and again. */
    hindrance why = outage_hindrance(outage);
    if (event->waited != 1 + why) world_record_event(world, RECORD_WAIT, event, why);
    event->waited = (uint8_t)(1 + why);
    event->due_us = -1; /* so that no place it still has in the queue is valid */
    vector_push(world->faults->waiting, event_refer(event));
    if (event_task(event) == TASK_COMMAND || !outage->end) return;
    int64_t deadline_us = MAX(event_deadline(world, event), world_now(world));
    if (deadline_us >= outage->end->due_us) return;
    outage->has_hindered_at_end = deadline_us == world_now(world);
    event_schedule(world, outage->end, deadline_us);
}
