/* Crashes, pauses and cuts, from their beginning to their end. */
#include "sim/outage.h"

#include "sim/cut.h"
#include "sim/dispatch.h"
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

static void crash(ao_world *world, ao_node *node) {
    world_record(world, (ao_site){0}, (record){.kind = RECORD_CRASH, .node = node->name});
    timers_end(world, node);
    store_roll_back(node);
    node_reset_memory(node);
    node->live_state = NULL;
    world->observer.crashed(node);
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
    FOR_EACH(node, outage->node->process->nodes) {
        (*node)->outage = outage;
        if (outage->action == ACTION_CRASH) crash(world, *node);
    }
}

void outage_after_handler(ao_world *world) {
    world->run.cut_short = false;
    size_t place = world->faults->cutting_short;
    outage_begin(world, outage_make(world, &world->faults->fired.items[place]), place);
}

void nodes_start(ao_world *world, ao_node *const *nodes, size_t count) {
    for (size_t at = 0; at < count && !world->run.stopped; at++) {
        if (nodes[at]->outage || !nodes[at]->config.start) continue;
        event *start = event_make(world, TASK_CALL, route_find(world, EVENT_START, NULL, nodes[at], 0),
                                  world_now(world));
        start->occurrence = route_next_occurrence(world, start->route);
        start->cause = 0;
        bool cut_short = dispatch(world, start);
        event_release(world, start);
        if (cut_short) outage_after_handler(world);
    }
    for (size_t at = 0; at < count; at++)
        if (!nodes[at]->outage && !nodes[at]->plain) dispatch_after_step(world, nodes[at]);
}

static void record_recovery(ao_world *world, const outage *outage, const ao_node *node) {
    world_record(world, (ao_site){0},
                 (record){.kind = RECORD_RECOVER,
                          .node = node->name,
                          .number = (uint32_t)outage->place,
                          .detail = outage->fault.kind});
}

void outage_end(ao_world *world, outage *outage) {
    FOR_EACH(waiting, world->faults->waiting)
        if (event_follow(*waiting)) event_schedule(world, waiting->event, world_now(world));
    world->faults->waiting.count = 0;
    outage->end = NULL;
    if (outage->action == ACTION_CUT) {
        for (size_t at = 0; at < world->faults->cuts.count; at++)
            if (world->faults->cuts.items[at] == outage) vector_remove(world->faults->cuts, at);
        record_recovery(world, outage, outage->node);
        return;
    }
    const process *process = outage->node->process;
    FOR_EACH(node, process->nodes) {
        (*node)->outage = NULL;
        (*node)->live_state = (*node)->state;
        record_recovery(world, outage, *node);
    }
    if (outage->action == ACTION_CRASH) nodes_start(world, process->nodes.items, process->nodes.count);
}

static bool separates(const outage *cut, const ao_node *node, const ao_node *peer) {
    return cut->sides ? cut->sides[node->index] == NEAR_SIDE && cut->sides[peer->index] == FAR_SIDE
                      : cut->node == node && node != peer;
}

outage *outage_between(const ao_world *world, const ao_node *from, const ao_node *to) {
    FOR_EACH(cut, world->faults->cuts)
        if (separates(*cut, from, to) || (!(*cut)->fault.one_way && separates(*cut, to, from))) return *cut;
    return to->outage;
}

hindrance outage_hindrance(const outage *outage) {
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
    if (event_task(event) == TASK_COMMAND) return;
    int64_t deadline_us = MAX(event_deadline(world, event), world_now(world));
    if (deadline_us >= outage->end->due_us) return;
    outage->has_hindered_at_end = deadline_us == world_now(world);
    event_schedule(world, outage->end, deadline_us);
}
