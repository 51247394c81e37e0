/* Assertions on the simulator's own invariants. They keep counts of their own, and trust no other file's. */
#include "sim/audit.h"

#include "sim/lifecycle.h"

#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/fault_state.h"

typedef struct audit {
    int64_t latest_us;
    uint64_t sent, settled;
    uint32_t losses, crashes;
} audit;

#define REQUIRE(world, condition, invariant) ((condition) ? (void)0 : world_own_error(world, invariant))

audit *audit_begin(ao_world *world) {
    return arena_zeroed(&world->for_run.arena, sizeof(audit));
}

static audit *pass_time(ao_world *world) {
    audit *audit = world->tracer->audit;
    REQUIRE(world, world_now(world) >= audit->latest_us, "time never goes back");
    audit->latest_us = world_now(world);
    return audit;
}

static void settle(ao_world *world, audit *audit, event *message) {
    REQUIRE(world, message->order && message->settled != message->order && ++audit->settled <= audit->sent,
            "a message is settled once");
    message->settled = message->order;
    const pipeline *pipeline = message->route->pipeline;
    REQUIRE(world, !pipeline || pipeline->first == message, "an ordered link keeps its order");
}

void audit_sending(ao_world *world) {
    world->tracer->audit->sent++;
}

void audit_step(ao_world *world, event *event) {
    audit *audit = pass_time(world);
    const ao_node *node = event->route->node;
    REQUIRE(world, !node->outage && node->live_state, "a node that is down or paused runs nothing");
    REQUIRE(world, world_now(world) >= event->natural_us, "nothing happens before its time");
    if (event_task(event) == TASK_MESSAGE) settle(world, audit, event);
    if (event_task(event) == TASK_MESSAGE || event_task(event) == TASK_TIMER)
        REQUIRE(world,
                world_now(world) <=
                    MAX(MAX(event->natural_us, node->back_at_us), event_deadline(world, event)),
                "nothing is later than the contract allows");
}

void audit_cut_short(ao_world *world) {
    REQUIRE(world, ++world->tracer->audit->losses <= world->contract->max_drops,
            "max_drops is never overspent");
}

void audit_loss(ao_world *world, event *message) {
    audit *audit = pass_time(world);
    settle(world, audit, message);
    REQUIRE(world, message->route->allow & AO_LOSE, "only a link that may lose messages does");
    audit_cut_short(world);
}

void audit_discard(ao_world *world, event *message) {
    settle(world, pass_time(world), message);
    REQUIRE(world,
            node_is_stopped(message->route->node) ||
                (message->route->handler->transport && !message->route->node->live_state),
            "only a stopped node discards a message");
}

void audit_fault(ao_world *world, const fault *fault) {
    audit *audit = pass_time(world);
    const fault_row *row = &fault_rows[fault->kind];
    const contract *stated = world->contract;
    int64_t lasts_us = row->length <= LENGTH_OF_OUTAGE ? fault->length_us : 0;
    REQUIRE(world, !faults_have_ended(world) && lasts_us <= world->clock->horizon_us - world_now(world),
            "faults end at the horizon");
    REQUIRE(world, fault_kind_is_allowed(fault->kind, world->contract->allowed), "a fault needs its flag");
    if (row->length == LENGTH_OF_OUTAGE)
        REQUIRE(world, fault->length_us <= stated->max_outage_us, "no outage outlasts max_outage_us");
    if (fault_kind_is_of_clock(fault->kind))
        REQUIRE(world,
                fault->length_us <= (row->length == LENGTH_OF_SKEW ? stated->max_skew_us : stated->max_drift),
                "a clock keeps to its bounds");
    if (row->action == ACTION_CRASH)
        REQUIRE(world, ++audit->crashes <= stated->max_crashes, "max_crashes is never overspent");
}

void audit_end(ao_world *world) {
    const audit *audit = pass_time(world);
    REQUIRE(world, !world->faults->cuts.count, "every cut mends");
    FOR_EACH(node, world->nodes->all)
        REQUIRE(world, !(*node)->outage || node_is_stopped(*node), "every node comes back");
    if (queue_is_empty(&world->clock->queue))
        REQUIRE(world, audit->settled == audit->sent, "every message is delivered or lost");
}
