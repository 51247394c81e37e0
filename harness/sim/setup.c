/* Makes a world from a model's set-up callbacks: its nodes, handlers, links and contract. */
#include "sim/setup.h"

#include "sim/ending.h"
#include "sim/node.h"

#include <string.h>

enum {
    LINK_FLAGS = AO_LOSE | AO_DUPLICATE,
    NODE_FLAGS = AO_CRASH | AO_PAUSE | AO_LATE_TIMERS,
    MAX_STATE_SIZE = 1 << 30
};

ao_world *world_create(const ao_model *model, const ao_scenario *scenario, const context *context,
                       verdict *verdict) {
    ao_world *world = memory_zeroed(sizeof *world);
    world->model = model;
    world->scenario = scenario;
    world->verdict = verdict;
    world->listing = &world->context;
    world->contract.max_events = DEFAULT_MAX_EVENTS;
    FOR_EACH(setting, context->settings)
        context_set(&world->context, name_text(setting->key), setting->value);
    return world;
}

static ao_site lasting(ao_site site) {
    return (ao_site){ao_intern(site.file), site.line};
}

static void call_start(ao_node *node, const ao_message *message) {
    (void)message;
    node->config.start(node);
}

static process *join_process(ao_world *world, ao_node *node) {
    name_id name = name_of(node->config.process);
    process *joined = NULL;
    for (size_t at = 0; name && at < world->processes.count; at++)
        if (world->processes.items[at]->name == name) joined = world->processes.items[at];
    if (!joined) {
        joined = arena_zeroed(&world->arena, sizeof *joined);
        joined->name = name;
        vector_push(world->processes, joined);
    }
    vector_push(joined->nodes, node);
    return joined;
}

/* AO_EVERYTHING means everything that fits. */
static unsigned fitting_flags(ao_world *world, ao_site site, unsigned flags, unsigned fitting,
                              const char *hint) {
    if (flags != AO_EVERYTHING && flags & ~fitting) world_mistake(world, site, "%s", hint);
    return flags & fitting;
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
    if (world->nodes.count == MAX_NODES)
        world_mistake(world, site, "more nodes than the limit of %d", MAX_NODES);
    if (config->state_size > MAX_STATE_SIZE)
        world_mistake(world, site, "a node's state is at most %d MiB", MAX_STATE_SIZE >> 20);
}

ao_node *ao_add_node_at(ao_site site, ao_world *world, ao_node_config config) {
    check_node(world, site, &config);
    config.allow =
        fitting_flags(world, site, config.allow, NODE_FLAGS,
                      "AO_LOSE and AO_DUPLICATE are for links: give them to ao_link() or ao_contract()");
    ao_node *node = arena_zeroed(&world->arena, sizeof *node);
    node->world = world;
    node->name = name_of(config.name);
    config.name = name_text(node->name);
    node->config = config;
    if (world->run.stopped) return node; /* so that the rest of set-up has something to call with */
    if (config.initial_state)
        node->config.initial_state = arena_copy(&world->arena, config.initial_state, config.state_size);
    node->index = (uint32_t)world->nodes.count;
    node->site = lasting(site);
    node->start = (handler){.config.handle = call_start, .site = node->site};
    node->state = memory_zeroed(config.state_size);
    node->process = join_process(world, node);
    vector_push(world->nodes, node);
    *table_place(&world->table, table_key(KEY_NODE, node->name)) = node;
    return node;
}

void ao_on_at(ao_site site, ao_node *node, const char *type, ao_handler config) {
    ao_world *world = world_required("ao_on");
    name_id name = require_name(world, site, type, "a handler's type");
    if (!node || !config.handle) world_mistake(world, site, "ao_on needs a node and a function");
    if (!node || !require_setup(world, site, "ao_on") || world->run.stopped) return;
    FOR_EACH(handler, node->handlers)
        if (handler->type == name)
            world_mistake(world, site, "%s already has a handler for \"%s\", from line %d", node->config.name,
                          type, handler->site.line);
    vector_push(node->handlers, (handler){name, config, lasting(site)});
}

static bool are_durations(ao_world *world, ao_site site, const int64_t *durations_us, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (durations_us[at] < 0 || durations_us[at] > MAX_TIME_US)
            world_mistake(world, site, "a time must be from 0 to 1000000000s");
    return !world->run.stopped;
}

void ao_link_at(ao_site site, ao_world *world, ao_link_config config) {
    if (!require_setup(world, site, "ao_link") ||
        !are_durations(world, site, (int64_t[]){config.latency_us, config.max_delay_us}, 2))
        return;
    if (config.type && config.max_delay_us)
        world_mistake(world, site,
                      "max_delay_us is for a whole link, where one message can hold up another: set it in a "
                      "rule with no type");
    config.allow = fitting_flags(
        world, site, config.allow, LINK_FLAGS,
        "AO_CRASH, AO_PAUSE and AO_LATE_TIMERS are for nodes: give them to ao_add_node() or ao_contract()");
    config.from = arena_text(&world->arena, config.from);
    config.to = arena_text(&world->arena, config.to);
    config.type = arena_text(&world->arena, config.type);
    vector_push(world->links, (link_rule){config, lasting(site)});
}

void ao_contract_at(ao_site site, ao_world *world, ao_contract_config config) {
    int64_t durations_us[] = {config.horizon_us, config.settle_us, config.max_delay_us, config.max_outage_us};
    if (!require_setup(world, site, "ao_contract") ||
        !are_durations(world, site, durations_us, COUNT_OF(durations_us)))
        return;
    ao_contract_config *contract = &world->contract;
    if (config.allow) contract->allow = config.allow;
    if (config.horizon_us) contract->horizon_us = config.horizon_us;
    if (config.settle_us) contract->settle_us = config.settle_us;
    if (config.max_drops) contract->max_drops = config.max_drops;
    if (config.max_crashes) contract->max_crashes = config.max_crashes;
    if (config.max_delay_us) contract->max_delay_us = config.max_delay_us;
    if (config.max_outage_us) contract->max_outage_us = config.max_outage_us;
    if (config.max_events) contract->max_events = MIN(config.max_events, INT32_MAX);
}

static void finish_link(ao_world *world, const link_rule *rule) {
    world->allowed |= rule->config.allow;
    require_nodes(world, rule->site, rule->config.from);
    require_nodes(world, rule->site, rule->config.to);
    for (const char *types = rule->config.type; types && list_next(&types, &world->scratch);)
        require_handled(world, rule->site, world->scratch.bytes);
}

static void finish_node(ao_world *world, ao_node *node) {
    node->config.allow |= world->contract.allow & NODE_FLAGS;
    world->allowed |= node->config.allow;
    const ao_node *first = node->process->nodes.items[0];
    if ((first->config.allow ^ node->config.allow) & (AO_CRASH | AO_PAUSE))
        world_mistake(world, node->site,
                      "%s and %s share a process, so they must agree on AO_CRASH and AO_PAUSE",
                      first->config.name, node->config.name);
}

void world_set_up(ao_world *world) {
    current_world = world;
    world->user = world->model->user;
    if (world->model->setup) world->model->setup(world);
    world->user = world->scenario->user;
    if (world->scenario->setup && !world->run.stopped) world->scenario->setup(world);
    world->user = NULL;
    if (!world->nodes.count)
        world_mistake(world, (ao_site){0},
                      "the scenario \"%s\" has no nodes: add them with ao_add_node() in set-up",
                      world->scenario->name);
    world->allowed = world->contract.allow;
    FOR_EACH(rule, world->links) finish_link(world, rule);
    FOR_EACH(node, world->nodes) finish_node(world, *node);
    world->phase = PHASE_RUN;
}

void ao_on_destroy(ao_world *world, void (*release)(void *user), void *user) {
    vector_push(world->destructors, (struct destructor){release, user});
}

void world_destroy(ao_world *world) {
    current_world = world;
    for (size_t at = world->destructors.count; at--;)
        world->destructors.items[at].release(world->destructors.items[at].user);
    current_world = NULL;
    FOR_EACH(node, world->nodes) {
        node_free_heap(*node);
        free((*node)->state);
        vector_free((*node)->handlers);
        vector_free((*node)->memories);
    }
    FOR_EACH(process, world->processes) vector_free((*process)->nodes);
    vector_free(world->nodes);
    vector_free(world->processes);
    vector_free(world->links);
    vector_free(world->routes);
    vector_free(world->destructors);
    vector_free(world->fired);
    vector_free(world->given);
    vector_free(world->waiting);
    vector_free(world->cuts);
    text_free(&world->scratch);
    queue_free(&world->queue);
    table_free(&world->run_table);
    table_free(&world->table);
    arena_free(&world->run_arena);
    arena_free(&world->arena);
    context_free(&world->context);
    free(world);
}
