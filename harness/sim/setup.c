/* Makes a world from a model's set-up callbacks: its parts, and its nodes with their handlers. */
#include "sim/setup.h"

#include "sim/command.h"
#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/fault_state.h"
#include "sim/link.h"
#include "sim/tracing.h"

#include <string.h>

enum { MAX_STATE_SIZE = 1 << 30 };

ao_world *world_create(const ao_model *model, const ao_scenario *scenario, const context *context,
                       verdict *verdict) {
    ao_world *world = memory_zeroed(sizeof *world);
    *world = (ao_world){.model = model, .scenario = scenario, .verdict = verdict};
    clock_attach(world);
    faults_attach(world);
    tracer_attach(world);
    contract_attach(world);
    nodes_attach(world);
    links_attach(world);
    inputs_attach(world, context);
    return world;
}

static void call_start(ao_node *node, const ao_message *message) {
    (void)message;
    node->config.start(node);
}

static process *join_process(ao_world *world, ao_node *node) {
    name_id name = name_of(node->config.process);
    process *joined = NULL;
    for (size_t at = 0; name && at < world->nodes->processes.count; at++)
        if (world->nodes->processes.items[at]->name == name) joined = world->nodes->processes.items[at];
    if (!joined) {
        joined = arena_zeroed(&world->for_life.arena, sizeof *joined);
        joined->name = name;
        vector_push(world->nodes->processes, joined);
    }
    vector_push(joined->nodes, node);
    return joined;
}

static void check_node(ao_world *world, ao_site site, const ao_node_config *config) {
    if (!require_setup(world, site, "ao_add_node") || !require_name(world, site, config->name, "a node"))
        return;
    if (strpbrk(config->name, ",*") || config->name[0] == ' ' ||
        config->name[strlen(config->name) - 1] == ' ')
        world_mistake(world, site,
                      "the node name \"%s\" has a comma, a star or a blank at one end, which lists of nodes "
                      "cannot hold",
                      config->name);
    if (world_node(world, name_of(config->name)))
        world_mistake(world, site, "there is already a node \"%s\"", config->name);
    if (world->nodes->all.count == MAX_NODES)
        world_mistake(world, site, "more nodes than the limit of %d", MAX_NODES);
    if (config->state_size > MAX_STATE_SIZE)
        world_mistake(world, site, "a node's state is at most %d MiB", MAX_STATE_SIZE >> 20);
}

ao_node *ao_add_node_at(ao_site site, ao_world *world, ao_node_config config) {
    check_node(world, site, &config);
    config.allow = flags_for_node(world, site, config.allow);
    ao_node *node = arena_zeroed(&world->for_life.arena, sizeof *node);
    node->world = world;
    node->name = name_of(config.name);
    config.name = name_text(node->name);
    node->config = config;
    if (world->run.stopped) return node; /* so that the rest of set-up has something to call with */
    if (config.initial_state)
        node->config.initial_state =
            arena_copy(&world->for_life.arena, config.initial_state, config.state_size);
    node->index = (uint32_t)world->nodes->all.count;
    node->site = site_kept(site);
    node->start = (handler){.config.handle = call_start, .site = node->site};
    node->state = memory_zeroed(config.state_size);
    node->process = join_process(world, node);
    nodes_add(world, node);
    return node;
}

void ao_on_at(ao_site site, ao_node *node, const char *type, ao_handler config) {
    ao_world *world = world_required("ao_on");
    name_id name = require_name(world, site, type, "a handler's type");
    if (!node || !config.handle) world_mistake(world, site, "ao_on needs a node and a function");
    if (config.allow & ~(AO_LATE_TIMERS | AO_NOTHING))
        world_mistake(world, site,
                      "a handler can allow only late timers; other faults belong to its node or its links");
    config.allow &= AO_LATE_TIMERS;
    if (!node || !require_setup(world, site, "ao_on") || world->run.stopped) return;
    FOR_EACH(handler, node->handlers)
        if (handler->type == name)
            world_mistake(world, site, "%s already has a handler for \"%s\", from line %d", node->config.name,
                          type, handler->site.line);
    vector_push(node->handlers, (handler){name, config, site_kept(site), NULL});
}

static void finish_node(ao_world *world, ao_node *node) {
    node->config.allow |= world->contract->allow & node_flags & ~link_flags;
    world->contract->allowed |= node->config.allow;
    FOR_EACH(handler, node->handlers) world->contract->allowed |= handler->config.allow;
    const ao_node *first = node->process->nodes.items[0];
    if ((first->config.allow ^ node->config.allow) & (AO_CRASH | AO_PAUSE))
        world_mistake(world, node->site,
                      "%s and %s share a process, so they must agree on AO_CRASH and AO_PAUSE",
                      first->config.name, node->config.name);
    if ((first->config.allow ^ node->config.allow) & AO_CLOCK)
        world_mistake(world, node->site,
                      "%s and %s share a process and so its clocks, so they must agree on AO_CLOCK",
                      first->config.name, node->config.name);
}

static void make_route_cache(ao_world *world) {
    enum { FEWEST_BITS = 10, BITS_FOR_EACH_NODE = 5 };
    unsigned bits = MAX(FEWEST_BITS, octave_of((int64_t)world->nodes->all.count) + BITS_FOR_EACH_NODE);
    route_slot *slots = world_add_part(world, (((size_t)1 << bits) + 1) * sizeof *slots, NULL);
    FOR_EACH(node, world->nodes->all) {
        (*node)->route_cache = slots;
        (*node)->route_cache_shift = (uint8_t)(64 - bits);
    }
}

void world_set_up(ao_world *world) {
    current_world = world;
    world->run.user = world->model->user;
    if (world->model->setup) world->model->setup(world);
    world->run.user = world->scenario->user;
    if (world->scenario->setup && !world->run.stopped) world->scenario->setup(world);
    world->run.user = NULL;
    if (!world->nodes->all.count)
        world_mistake(world, (ao_site){0},
                      "the scenario \"%s\" has no nodes: add them with ao_add_node() in set-up",
                      world->scenario->name);
    contract_finish_setup(world);
    links_finish_setup(world);
    make_route_cache(world);
    FOR_EACH(node, world->nodes->all) finish_node(world, *node);
    world->phase = PHASE_RUN;
}
