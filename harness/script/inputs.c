/* The verbs that give a run inputs of the script's own. */
#include "script/script.h"
#include "sim/command.h"
#include "sim/ending.h"
#include "sim/message.h"
#include "sim/outage.h"
#include "sim/random.h"
#include "sim/record_text.h"

/* The node that the input is for, or NULL. The run lasts long enough for its effects to settle. */
static ao_node *begin_input(ao_script *script, const char *node) {
    if (!script_begin_verb(script)) return NULL;
    ao_world *world = script->world;
    script->has_own_inputs = true;
    world->clock->end_us = MAX(world->clock->end_us, world_now(world) + settle_time_us(world));
    return require_node(world, script->site, node);
}

void(ao_script_command)(ao_script *script, const char *node, const char *type, const char *arguments, ...) {
    ao_node *receiver = begin_input(script, node);
    ao_world *world = script->world;
    if (receiver && route_require(world, script->site, EVENT_COMMAND, NULL, receiver, type)) {
        va_list values;
        va_start(values, arguments);
        json_t *json = command_arguments(world, script->site, arguments, values);
        va_end(values);
        commands *given = &script->inputs.commands;
        context_add_command(
            &script->inputs,
            (command){.node = receiver->name, .type = name_of(type), .at_us = world_now(world)}, json);
        json_decref(json);
        command_give(world, arena_copy(&script->arena, &given->items[given->count - 1], sizeof(command)),
                     script->trial.context.commands.count + given->count);
    }
    script_end_verb(script);
}

void(ao_script_inject)(ao_script *script, const char *from, const char *to, const char *type,
                       const void *payload, size_t size) {
    ao_node *receiver = begin_input(script, to),
            *sender = receiver ? require_node(script->world, script->site, from) : NULL;
    route *route =
        sender ? route_require(script->world, script->site, EVENT_MESSAGE, sender, receiver, type) : NULL;
    if (route && payload_is_valid(script->world, script->site, payload, size))
        message_post(script->world, route, payload, size)->cause = 0;
    script_end_verb(script);
}

typedef struct call {
    void (*function)(ao_node *node, void *argument);
    void *argument;
} call;

static void make_call(ao_node *node, const ao_message *message) {
    const call *call = message->payload;
    call->function(node, call->argument);
}

static void dispatch_call(ao_script *script, ao_node *node, call call) {
    ao_world *world = script->world;
    handler handler = {.config.handle = make_call, .site = script->site};
    route route = {.node = node,
                   .handle = make_call,
                   .type_text = "(call)",
                   .handler = &handler,
                   .id = {EVENT_COMMAND, 0, node->name, name_of("(call)"), 0, 0, 0}};
    event *event = event_make(world, TASK_CALL, &route, world_now(world));
    event_copy_payload(world, event, &call, sizeof call);
    event->occurrence = 1;
    event->cause = 0;
    dispatch(world, event);
    event_release(world, event);
}

void(ao_script_call)(ao_script *script, const char *name, void (*function)(ao_node *node, void *argument),
                     void *argument) {
    ao_node *node = begin_input(script, name);
    ao_site site = script->site;
    if (node && node->outage)
        world_mistake(script->world, site, "%s is %s, so nothing can be called in it", name,
                      hindrance_words[outage_hindrance(node->outage)]);
    else if (node)
        dispatch_call(script, node, (call){function, argument});
    script->site = site;
    script_end_verb(script);
}

void(ao_script_force_random)(ao_script *script, const char *name, const char *stream, uint64_t value) {
    ao_node *node = begin_input(script, name);
    if (node && require_name(script->world, script->site, stream, "a stream")) {
        random_force(node, name_of(stream), value);
        vector_push(script->draws, (forced_draw){node, name_of(stream), script->site});
    }
    script_end_verb(script);
}
