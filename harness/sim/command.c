/* Commands: listing them, and giving each node its own in order. */
#include "sim/command.h"

#include "base/wide_json.h"
#include "sim/contract.h"
#include "sim/dispatch.h"
#include "sim/ending.h"
#include "sim/node.h"
#include "sim/outage.h"
#include "sim/readiness.h"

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

PRINTF(5, 0)

static void add_command(ao_world *world, const char *node, const char *type, command command,
                        const char *arguments, va_list values) {
    ao_site site = command.site = site_kept(command.site);
    if (world->phase == PHASE_RUN)
        world_mistake(world, site,
                      "ao_command belongs in a set-up or workload callback; a handler sends messages");
    if (command.at_us < 0 || command.at_us % AO_AFTER_HEAL > MAX_TIME_US)
        world_mistake(world, site, "a command's time must be from 0 to 1000000000s");
    if (command_window_flaw(&command)) world_mistake(world, site, "%s", command_window_flaw(&command));
    json_t *json = command_arguments(world, site, arguments, values);
    command.node = require_name(world, site, node, "a node");
    command.type = require_name(world, site, type, "a command type");
    if (!world->run.stopped) context_add_command(world->inputs->listing, command, json);
    json_decref(json);
}

void ao_command_at(ao_site site, ao_world *world, const char *node, const char *type, int64_t at_us,
                   const char *arguments, ...) {
    va_list values;
    va_start(values, arguments);
    add_command(world, node, type, (command){.at_us = at_us, .site = site}, arguments, values);
    va_end(values);
}

void ao_command_within_at(ao_site site, ao_world *world, const char *node, const char *type, int64_t at_us,
                          ao_window window, const char *arguments, ...) {
    va_list values;
    va_start(values, arguments);
    add_command(world, node, type,
                (command){.at_us = at_us, .site = site, .has_window = true, .window = window}, arguments,
                values);
    va_end(values);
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

/* A world serves contexts with and without windows in turn. */
static void allow_moves(ao_world *world, const context *context) {
    unsigned *allowed = &world->contract->allowed;
    *allowed = context->has_windows ? *allowed | FLAG_WINDOWS : *allowed & ~(unsigned)FLAG_WINDOWS;
}

void commands_prepare(ao_world *world, context *context) {
    if (!context->own_commands) list_commands(world, context);
    allow_moves(world, context);
    FOR_EACH(command, context->commands) {
        ao_node *node = require_node(world, command->site, name_text(command->node));
        if (node && command->type)
            route_require(world, command->site, EVENT_COMMAND, NULL, node, name_text(command->type));
    }
    FOR_EACH(stored, context->snapshot) require_node(world, stored->site, name_text(stored->node));
}

static route *route_of_command(ao_world *world, const command *command) {
    return route_find(world, EVENT_COMMAND, NULL, world_node(world, command->node), command->type);
}

static event *give_at(ao_world *world, const command *command, uint64_t id, int64_t at_us) {
    int64_t due_us = at_us >= AO_AFTER_HEAL ? world->inputs->healed_us + at_us - AO_AFTER_HEAL : at_us;
    event *given = event_make(world, TASK_COMMAND, route_of_command(world, command), due_us);
    given->message.payload = command->json;
    given->message.id = id;
    given->command = command;
    given->cause = given->occurrence = 0;
    event_schedule(world, given, due_us);
    return given;
}

void command_give(ao_world *world, const command *command, uint64_t id) {
    give_at(world, command, id, command->at_us);
}

/* A command keeps the occurrence that its listed place gives it, wherever it or another is moved to. */
typedef struct placed_command {
    int64_t at_us;
    uint32_t place, occurrence;
} placed_command;

/* Only one at a time, so that a long log does not slow the queue. */
static void queue_next(ao_world *world) {
    const commands *all = &world->run.context->commands;
    size_t next = world->inputs->next_command;
    world->inputs->queued = NULL;
    if (next == all->count || all->items[next].at_us == AT_END) return;
    placed_command placed = world->inputs->placed
                                ? world->inputs->placed[next]
                                : (placed_command){all->items[next].at_us, (uint32_t)next, 0};
    event *given = give_at(world, &all->items[placed.place], placed.place + 1, placed.at_us);
    given->occurrence = placed.occurrence;
    world->inputs->queued = given;
    world->inputs->next_command++;
}

static int by_time_then_place(const void *first, const void *second) {
    const placed_command *a = first, *b = second;
    if (a->at_us != b->at_us) return a->at_us < b->at_us ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

void commands_place(ao_world *world) {
    const commands *all = &world->run.context->commands;
    if (!world->run.context->has_windows) return;
    placed_command *placed = arena_take(&world->for_run.arena, all->count * sizeof *placed);
    for (uint32_t place = 0; place < all->count; place++) {
        const command *command = &all->items[place];
        event question = {.route = route_of_command(world, command),
                          .due_us = command->at_us,
                          .copy = 1,
                          .command = command};
        question.occurrence = route_next_occurrence(world, question.route);
        if (command->has_window) point_pass(world, POINT_COMMAND, &question);
        placed[place] = (placed_command){question.due_us, place, question.occurrence};
    }
    qsort(placed, all->count, sizeof *placed, by_time_then_place);
    world->inputs->placed = placed;
    queue_next(world);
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
    for (size_t at = 0; context->has_windows && at < context->commands.count; at++)
        if (context->commands.items[at].has_window)
            span.last_us = MAX(span.last_us, context->commands.items[at].window.latest_us);
    return span;
}

void commands_begin(ao_world *world, int64_t horizon_us) {
    command_span span = commands_span(world->run.context);
    world->clock->horizon_us = horizon_us;
    world->inputs->healed_us = span.last_us < horizon_us ? horizon_us : span.last_us + horizon_us;
    world->clock->end_us = world->inputs->healed_us + span.after_heal_us + settle_time_us(world);
    world->inputs->placed = NULL;
    allow_moves(world, world->run.context);
    if (!world->run.context->has_windows) queue_next(world);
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
    } else if (readiness_ask(world, node)) {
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
        if (!given->occurrence) given->occurrence = route_next_occurrence(world, given->route);
        if (given == world->inputs->queued) queue_next(world);
        *(node->first_command ? &node->last_command->next : &node->first_command) = given;
        node->last_command = given;
        if (node->first_command != given) return;
    }
    if (node->outage)
        outage_await(world, node->outage, given);
    else
        give(world, node, given);
}
