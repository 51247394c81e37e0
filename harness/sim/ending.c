/* The ways that a run stops early, and the tests for common mistakes in a model. */
#include "sim/ending.h"

#include "base/nearest.h"

#include "sim/interpreter.h"
#include "sim/transport.h"
#include "sim/virtual_clock.h"

#include <string.h>

/* The format of a failure may be the model's own. */
static void stop(ao_world *world, verdict_status status, failure_kind kind, const char *property,
                 ao_site site, const char *format, va_list arguments) {
    if (world->run.stopped || (status == VERDICT_FAIL && world->run.cut_short)) return;
    text message = {0};
    text_vformat(&message, status == VERDICT_FAIL ? format : in_models_words(format), arguments);
    world->verdict->step = world->run.steps;
    world->verdict->at_us = world_now(world);
    if (status == VERDICT_FAIL)
        verdict_set_failure(world->verdict, kind, property, site, message.bytes);
    else
        verdict_set(world->verdict, status, site, message.bytes);
    text_free(&message);
    world->run.stopped = true;
    acting_node = NOBODY;
}

#define STOP(...) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        stop(__VA_ARGS__, format, arguments); \
        va_end(arguments); \
    } while (0)

void world_fail(ao_world *world, failure_kind kind, const char *property, ao_site site, const char *format,
                ...) {
    STOP(world, VERDICT_FAIL, kind, property, site);
}

void world_cut_off(ao_world *world, const char *format, ...) {
    STOP(world, VERDICT_INCONCLUSIVE, 0, NULL, (ao_site){0});
}

void world_mistake(ao_world *world, ao_site site, const char *format, ...) {
    STOP(world, VERDICT_ERROR, 0, NULL, site);
}

void world_own_error(ao_world *world, const char *invariant) {
    if (world->run.stopped && world->verdict->error == ERROR_OWN) return;
    world->run.stopped = false;
    world_mistake(
        world, (ao_site){0},
        "anyorder broke one of its own rules at step %u: %s. This is a bug in anyorder, and no finding in "
        "your code, unless that writes to memory that is not its own. Please report it",
        world->run.steps, invariant);
    world->verdict->error = ERROR_OWN;
}

void ao_fail_at(ao_site site, const char *property, const char *format, ...) {
    ao_world *world = world_required("ao_assert");
    STOP(world, world->phase == PHASE_RUN ? VERDICT_FAIL : VERDICT_ERROR, FAILURE_INVARIANT, property, site);
}

void ao_end_run(ao_site site, ao_ending ending, const char *property, const char *format, ...) {
    ao_world *world = world_required("ao_end_run");
    if (world->run.stopped) return;
    bool mistake = ending == AO_MISTAKE || world->phase != PHASE_RUN;
    STOP(world, mistake ? VERDICT_ERROR : VERDICT_FAIL,
         ending == AO_HUNG    ? FAILURE_HANG
         : ending == AO_STUCK ? FAILURE_STUCK
                              : FAILURE_CRASH,
         property, site);
    if (ending == AO_DIED) world->verdict->variant = CRASH_SEEN_BY_HOST;
}

static void no_such_node(ao_world *world, ao_site site, const char *name) {
    nearest nearest = {.wrong = name};
    FOR_EACH(node, world->nodes->all) nearest_offer(&nearest, (*node)->config.name);
    world_mistake(world, site, "there is no node \"%s\"%s", name, nearest_hint(&nearest));
}

ao_node *require_node(ao_world *world, ao_site site, const char *name) {
    ao_node *node = world_node(world, name_of(name));
    if (!node) no_such_node(world, site, name ? name : "(NULL)");
    return node;
}

bool require_nodes(ao_world *world, ao_site site, const char *patterns) {
    text pattern = {0};
    bool matched = true;
    while (patterns && matched && list_next(&patterns, &pattern)) {
        matched = world_node(world, name_of(pattern.bytes));
        for (size_t at = 0; at < world->nodes->all.count && !matched; at++)
            matched = list_has(pattern.bytes, world->nodes->all.items[at]->config.name, true);
        if (!matched) no_such_node(world, site, pattern.bytes);
    }
    text_free(&pattern);
    return matched;
}

bool require_handled(ao_world *world, ao_site site, const char *type) {
    if (transport_handler(world, type)) return true;
    nearest nearest = {.wrong = type};
    FOR_EACH(node, world->nodes->all)
        FOR_EACH(handler, (*node)->handlers) {
            if (handler->type == name_of(type) || handler->type == name_of("*")) return true;
            nearest_offer(&nearest, name_text(handler->type));
        }
    world_mistake(world, site, "no node handles \"%s\"%s", type, nearest_hint(&nearest));
    return false;
}

name_id require_name(ao_world *world, ao_site site, const char *name, const char *what) {
    name_id id = name_of(name);
    if (name_is_valid(id)) return id;
    world_mistake(world, site,
                  "the name of %s must be 1 to %d bytes of UTF-8 with no control character, not \"%.60s\"",
                  what, MAX_NAME_SIZE, name_text(id));
    return 0;
}

bool require_setup(ao_world *world, ao_site site, const char *call) {
    if (world->phase != PHASE_SETUP)
        world_mistake(world, site, "%s belongs in a set-up callback", in_models_words(call));
    return world->phase == PHASE_SETUP;
}

void report_no_run(const ao_node *node, ao_site site, const char *call) {
    call = in_models_words(call);
    ao_world *world = world_required(call);
    if (!node)
        world_mistake(world, site, "%s was given a NULL node", call);
    else if (node->world != world)
        world_mistake(world, site,
                      "%s was given a node of another scenario's world; keep no node in a global", call);
    else
        world_mistake(world, site, "%s needs a run: call it from a node's start callback or handlers", call);
}

bool require_handler_of(const ao_node *node, ao_site site, const char *call) {
    if (node == acting_node) return true;
    if (!require_run(node, site, call)) return false;
    ao_world *world = node->world;
    if (!world->run.event)
        world_mistake(world, site, "%s belongs in a handler: checks and other callbacks only read",
                      in_models_words(call));
    else if (world->run.running != node)
        world_mistake(world, site, "%s was given the node %s in a handler of %s; a node acts only as itself",
                      in_models_words(call), node->config.name, ao_name(world->run.running));
    else
        return true;
    return false;
}
