/* Commands: listing them, and giving each node its own in order. */
#include "sim/command.h"

#include "base/wide_json.h"
#include "sim/contract.h"
#include "sim/dispatch.h"
#include "sim/ending.h"
#include "sim/node.h"
#include "sim/outage.h"
#include "sim/tracing.h"

#define DEFAULT_SETTLE_US AO_SECONDS(60)

static void release(void *part) {
    context_free(&((inputs *)part)->fixed);
}

void inputs_attach(ao_world *world, const context *context) {
    inputs *inputs = world->inputs = world_add_part(world, sizeof *inputs, release);
    inputs->listing = &inputs->fixed;
    FOR_EACH(setting, context->settings) context_set(&inputs->fixed, name_text(setting->key), setting->value);
}

json_t *command_arguments(ao_world *world, ao_site site, const char *format, va_list values) {
    text_cut(&world->scratch, 0);
    if (format) text_vformat(&world->scratch, format, values);
    const char *json = text_string(&world->scratch);
    json_error_t error;
    json_t *arguments = json_parse(*json ? json : "{}", JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (json_is_object(arguments)) return arguments;
    world_mistake(world, site, "a command's arguments must be a JSON object, not %.200s%s%s", json,
                  arguments ? "" : ": ", arguments ? "" : error.text);
    json_decref(arguments);
    return NULL;
}

void ao_command_at(ao_site site, ao_world *world, const char *node, const char *type, int64_t at_us,
                   const char *arguments, ...) {
    if (world->phase == PHASE_RUN) {
        world_mistake(world, site,
                      "ao_command belongs in a set-up or workload callback; a handler sends messages");
        return;
    }
    if (at_us < 0 || at_us % AO_AFTER_HEAL > MAX_TIME_US) {
        world_mistake(world, site, "a command's time must be from 0 to 1000000000s");
        return;
    }
    va_list rest;
    va_start(rest, arguments);
    json_t *json = command_arguments(world, site, arguments, rest);
    va_end(rest);
    site.file = ao_intern(site.file);
    command command = {.node = require_name(world, site, node, "a node"), .at_us = at_us, .site = site};
    command.type = require_name(world, site, type, "a command type");
    if (!world->run.stopped) context_add_command(world->inputs->listing, command, json);
    json_decref(json);
}

static void list_commands(ao_world *world, context *context) {
    FOR_EACH(fixed, world->inputs->fixed.commands) context_copy_command(context, fixed);
    if (world->scenario->workload) {
        world->phase = PHASE_WORKLOAD;
        world->inputs->listing = context;
        world->run.user = world->scenario->user;
        world->scenario->workload(world);
        world->run.user = NULL;
        world->phase = PHASE_RUN;
    }
    context_sort(context);
    context->own_commands = true;
}

void commands_prepare(ao_world *world, context *context) {
    if (!context->own_commands) list_commands(world, context);
    FOR_EACH(command, context->commands) {
        ao_node *node = require_node(world, command->site, name_text(command->node));
        if (node && command->type)
            route_require(world, command->site, EVENT_COMMAND, NULL, node, name_text(command->type));
    }
    FOR_EACH(stored, context->snapshot) require_node(world, stored->site, name_text(stored->node));
}

void command_give(ao_world *world, const command *command, uint64_t id) {
    int64_t due_us = command->at_us >= AO_AFTER_HEAL
                         ? world->inputs->healed_us + command->at_us - AO_AFTER_HEAL
                         : command->at_us;
    route *route = route_find(world, EVENT_COMMAND, NULL, world_node(world, command->node), command->type);
    event *given = event_make(world, TASK_COMMAND, route, due_us);
    given->message.payload = command->json;
    given->message.id = id;
    given->command = command;
    given->cause = 0;
    event_schedule(world, given, due_us);
}

/* Only one at a time, so that a long log does not slow the queue. */
static void queue_next(ao_world *world) {
    const commands *all = &world->run.context->commands;
    size_t next = world->inputs->next_command;
    if (next < all->count && all->items[next].at_us != AT_END)
        command_give(world, &all->items[next], ++world->inputs->next_command);
}

int64_t settle_time_us(const ao_world *world) {
    return world->contract->settle_us == UNSTATED ? DEFAULT_SETTLE_US : world->contract->settle_us;
}

command_span commands_span(const context *context) {
    command_span span = {0};
    for (size_t at = context->commands.count; at-- && !span.last_us;) {
        int64_t at_us = context->commands.items[at].at_us;
        if (at_us < AO_AFTER_HEAL) span.last_us = at_us;
        if (at_us >= AO_AFTER_HEAL && at_us != AT_END)
            span.after_heal_us = MAX(span.after_heal_us, at_us - AO_AFTER_HEAL);
    }
    return span;
}

void commands_begin(ao_world *world, int64_t horizon_us) {
    command_span span = commands_span(world->run.context);
    world->clock->horizon_us = horizon_us;
    world->inputs->healed_us = span.last_us < horizon_us ? horizon_us : span.last_us + horizon_us;
    world->clock->end_us = world->inputs->healed_us + span.after_heal_us + settle_time_us(world);
    queue_next(world);
}

static void set_waiting(ao_node *node, bool waiting) {
    node->command_is_waiting = waiting;
    dispatch_prepare(node);
}

static bool is_ready(ao_world *world, event *given) {
    const ao_handler *handler = &given->route->handler->config;
    if (!handler->ready) return true;
    ao_node *node = given->route->node;
    given->message.size = given->command->json_size;
    visit visit = node_begin_visit(node, handler->user);
    world->inputs->asked = given;
    bool ready = handler->ready(node, &given->message);
    world->inputs->asked = NULL;
    node_end_visit(node, visit);
    return ready;
}

void command_ask_again(ao_world *world, ao_node *node) {
    if (!is_ready(world, node->first_command)) return;
    set_waiting(node, false);
    event_schedule(world, node->first_command, world_now(world));
}

static void finish(ao_world *world, ao_node *node, event *given) {
    node->first_command = given->next;
    if (given->next) event_schedule(world, given->next, world_now(world));
    given->message.size = 0; /* the payload is the context's, not the pool's */
    event_release(world, given);
}

static void give(ao_world *world, ao_node *node, event *given) {
    if (!given->command->type) {
        world->observer.checkpoint(node, given->command);
        finish(world, node, given);
    } else if (!is_ready(world, given)) {
        world_record_event(world, RECORD_WAIT, given, HINDERED_NOT_READY);
        set_waiting(node, true);
    } else {
        given->message.size = given->command->json_size;
        if (!dispatch(world, given)) {
            finish(world, node, given);
            return;
        }
        given->copy++;
        given->waited = 0;
        event_schedule(world, given, world_now(world));
        outage_after_handler(world);
    }
}

void command_come_due(ao_world *world, event *given) {
    ao_node *node = given->route->node;
    if (!given->seen) {
        given->seen = true;
        given->occurrence = route_next_occurrence(world, given->route);
        if (given->message.id == world->inputs->next_command) queue_next(world);
        *(node->first_command ? &node->last_command->next : &node->first_command) = given;
        node->last_command = given;
        if (node->first_command != given) return;
    }
    if (node->outage)
        outage_await(world, node->outage, given);
    else
        give(world, node, given);
}
