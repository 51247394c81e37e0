/* Nodes that the model starts, stops and restarts. */
#include "sim/lifecycle.h"

#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/point.h"
#include "sim/route.h"
#include "sim/sent.h"
#include "sim/tracing.h"

typedef enum change_kind { CHANGE_START, CHANGE_STOP, CHANGE_RESTART, CHANGE_COME_BACK } change_kind;

typedef struct change {
    change_kind kind;
    ao_restart_config restart;
    const void *payload;
    size_t size;
    const struct sent_list *known; /* to the node that asked */
} change;

/* Like a pause, neither loses a message by a fault's rules. */
outage while_stopped = {.action = ACTION_PAUSE}, while_restarting = {.action = ACTION_PAUSE};

/* Its route leads from the node that asks. A run lasts until it has happened. */
static event *queue_change(ao_world *world, route *route, change change, int64_t due_us) {
    event *asked = event_make(world, TASK_CHANGE, route, due_us);
    asked->change = arena_copy(&world->for_run.arena, &change, sizeof change);
    asked->occurrence = 0;
    event_schedule(world, asked, due_us);
    world->clock->end_us = MAX(world->clock->end_us, due_us);
    run_limit_memory(world);
    return asked;
}

static void ask(ao_site site, ao_node *node, ao_node *changed, change change) {
    static const char *const verbs[] = {"starts", "stops", "restarts"};
    ao_world *world = node->world;
    if (!changed || !world_counts(world)) return;
    change.known = node->known;
    queue_change(world, route_find(world, EVENT_START, node, changed, 0), change, world_now(world));
    if (world_traces(world, RECORD_EFFECT))
        world_record_text(world, site, (record){.kind = RECORD_EFFECT}, "%s %s", verbs[change.kind],
                          ao_name(changed));
    point_pass_effect(world);
}

void ao_start_node_at(ao_site site, ao_node *node, const char *started, const void *payload, size_t size) {
    if (!require_handler_of(node, site, "ao_start_node") ||
        !payload_is_valid(node->world, site, payload, size))
        return;
    ask(site, node, require_node(node->world, site, started),
        (change){CHANGE_START,
                 .payload = size ? arena_copy(&node->world->for_run.arena, payload, size) : NULL,
                 .size = size});
}

void ao_stop_node_at(ao_site site, ao_node *node, const char *stopped) {
    if (require_handler_of(node, site, "ao_stop_node"))
        ask(site, node, require_node(node->world, site, stopped), (change){.kind = CHANGE_STOP});
}

void ao_restart_at(ao_site site, ao_node *node, ao_restart_config config) {
    if (require_handler_of(node, site, "ao_restart") &&
        require_durations(node->world, site, &config.after_us, 1))
        ask(site, node, node, (change){CHANGE_RESTART, .restart = config});
}

ao_start ao_last_start(const ao_node *node) {
    node_note_read(node);
    return node ? node->last_start : (ao_start){0};
}

/* If its process is down or paused, it starts when that is over. */
static void come_up(ao_world *world, ao_node *node, uint32_t cause) {
    node->outage = node->process->outage;
    outage_wake_waiting(world);
    if (!node->outage) nodes_start(world, &node, 1, cause);
}

static void go_down(ao_world *world, ao_node *node, outage *meanwhile, ao_start_cause next) {
    node->outage = meanwhile;
    world_record(world, (ao_site){0}, (record){.kind = RECORD_STOP, .node = node->name, .detail = next});
    node_lose_memory(node, next);
    outage_wake_waiting(world);
}

static void start(ao_world *world, const event *asked) {
    ao_node *node = asked->route->node, *starter = asked->route->from;
    bool has_died_with_starter = starter->process == node->process && node->process->outage;
    if (!node_is_stopped(node) || has_died_with_starter) return;
    node->starter = starter;
    node->last_start.payload = asked->change->payload;
    node->last_start.size = asked->change->size;
    sent_learn(node, asked->change->known);
    come_up(world, node, asked->cause);
}

/* A node that has crashed since it asked comes back when the crash ends. */
static void restart(ao_world *world, const event *asked) {
    ao_node *node = asked->route->node;
    const ao_restart_config *config = &asked->change->restart;
    if (config->version) node->last_start.version = config->version;
    if (node->outage) return;
    node->back_at_us = world_now(world) + config->after_us;
    go_down(world, node, &while_restarting, AO_RESTARTED);
    queue_change(world, asked->route, (change){.kind = CHANGE_COME_BACK}, node->back_at_us)->cause =
        asked->cause;
}

void lifecycle_change(ao_world *world, event *asked) {
    ao_node *node = asked->route->node;
    switch (asked->change->kind) {
    case CHANGE_START: start(world, asked); break;
    case CHANGE_RESTART: restart(world, asked); break;
    case CHANGE_STOP:
        if (!node_is_stopped(node)) go_down(world, node, &while_stopped, AO_STARTED);
        break;
    case CHANGE_COME_BACK:
        if (node->outage == &while_restarting && node->back_at_us == world_now(world))
            come_up(world, node, asked->cause);
        break;
    }
    event_release(world, asked);
}
