/* Histories: recording their operations, and checking them at the end. */
#include "check/history.h"

#include "base/nearest.h"
#include "check/checks.h"
#include "check/specification.h"
#include "sim/ending.h"
#include "sim/event.h"
#include "sim/interpreter.h"
#include "sim/tracing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_STEPS = 2000000 };

KEY_SPACE(history_names);
KEY_SPACE(keys);

void histories_free(histories *histories) {
    vector_free(histories->declared);
    vector_free(histories->operations);
    vector_free(histories->keys);
    table_free(&histories->scratch.visited);
    arena_free(&histories->scratch.arena);
}

void ao_history_at(ao_site site, ao_world *world, ao_history_config config) {
    if (!require_setup(world, site, "ao_history") || !require_name(world, site, config.name, "a history"))
        return;
    uint64_t key = table_key(&history_names, name_of(config.name));
    if (table_get(&world->for_life.table, key))
        world_mistake(world, site, "the history \"%s\" is declared twice", config.name);
    if (!config.specification == !config.step)
        world_mistake(world, site, "a history needs either a specification or a step function");
    config.name = ao_intern(config.name);
    if (!config.max_steps) config.max_steps = DEFAULT_MAX_STEPS;
    ao_value *initial = &config.initial;
    if (initial->kind >= AO_VALUE_BYTES && initial->bytes)
        initial->bytes = arena_copy(&world->for_life.arena, initial->bytes,
                                    initial->size ? initial->size : strlen(initial->bytes));
    history *added = *table_place(&world->for_life.table, key) =
        arena_take(&world->for_life.arena, sizeof *added);
    *added = (history){config, site_kept(site),
                       config.specification ? specification_named(world, site, &config) : NULL,
                       checks_counter(world, site, TALLY_HISTORY, config.name)};
    vector_push(world->checks->histories.declared, added);
}

static const history *require_history(ao_world *world, ao_site site, const char *name) {
    const history *found = table_get(&world->for_life.table, table_key(&history_names, name_of(name)));
    if (found) return found;
    nearest nearest = {.wrong = name ? name : ""};
    FOR_EACH(declared, world->checks->histories.declared) nearest_offer(&nearest, (*declared)->config.name);
    world_mistake(world, site, "the history \"%s\" is not declared with ao_history()%s", nearest.wrong,
                  nearest.best ? nearest_hint(&nearest) : "");
    return NULL;
}

static moment present_moment(ao_world *world) {
    return (moment){++world->checks->histories.moments, world->run.steps, world_now(world)};
}

static void record_operation(ao_world *world, ao_site site, const operation *operation, const char *verb) {
    if (!world_traces(world, RECORD_OPERATION)) return;
    text line = {0};
    text_format(&line, "%s %s", verb, operation->history->config.name);
    if (operation->key->value.kind) {
        text_add(&line, "[");
        datum_print(&line, operation->key);
        text_add(&line, "]");
    }
    text_add(&line, " ");
    operation_print(&line, operation);
    world_record_text(world, site, (record){.kind = RECORD_OPERATION}, "%s", line.bytes);
    text_free(&line);
}

static void add_to_key(ao_world *world, operation *added) {
    uint64_t hash = hash_pair((uintptr_t)added->history, added->key->hash);
    key_history *key = run_entry(world, table_key(&keys, hash), sizeof *key);
    if (!key->first) vector_push(world->checks->histories.keys, key);
    *(key->first ? &key->last->next : &key->first) = added;
    key->last = added;
    added->call_hash = hash_pair(hash, added->name);
    for (size_t at = 0; at < AO_MAX_ARGUMENTS; at++)
        added->call_hash = hash_pair(added->call_hash, added->arguments[at]->hash);
}

uint64_t ao_history_begin_at(ao_site site, ao_node *node, const char *name, ao_operation call) {
    if (!require_handler_of(node, site, "ao_history_begin")) return 0;
    ao_world *world = node->world;
    operation *begun = arena_take(&world->for_run.arena, sizeof *begun);
    *begun = (operation){.history = require_history(world, site, name),
                         .name = require_name(world, site, call.name, "an operation"),
                         .key = datum_of(world, call.key),
                         .node = node,
                         .begin = present_moment(world),
                         .end.order = NEVER};
    for (size_t at = 0; at < AO_MAX_ARGUMENTS; at++)
        begun->arguments[at] = datum_of(world, call.arguments[at]);
    run_limit_memory(world);
    if (!begun->history || !specification_accepts_call(world, site, begun) || !world_counts(world)) return 0;
    add_to_key(world, begun);
    vector_push(world->checks->histories.operations, begun);
    record_operation(world, site, begun, "begins");
    return world->checks->histories.operations.count;
}

/* NULL if it has its outcome already, or if the call does not count. */
static operation *find_open(ao_site site, ao_node *node, uint64_t id, const char *call) {
    if (!require_handler_of(node, site, call) || !world_counts(node->world)) return NULL;
    const histories *histories = &node->world->checks->histories;
    operation *found = id && id <= histories->operations.count ? histories->operations.items[id - 1] : NULL;
    if (!found)
        world_mistake(node->world, site, "%s was given %" PRIu64 ", which is no id from ao_history_begin()",
                      in_models_words(call), id);
    return found && found->end.order == NEVER && !found->is_refused ? found : NULL;
}

void ao_history_end_at(ao_site site, ao_node *node, uint64_t id, ao_value result) {
    operation *ended = find_open(site, node, id, "ao_history_end");
    if (!ended || !specification_accepts_result(node->world, site, ended, result)) return;
    ended->end = present_moment(node->world);
    ended->end_site = site;
    *ended->history->ended += node->world->checks->is_counted;
    record_operation(node->world, site, ended, "ends");
}

void ao_history_refuse_at(ao_site site, ao_node *node, uint64_t id) {
    operation *refused = find_open(site, node, id, "ao_history_refuse");
    if (!refused) return;
    refused->is_refused = true;
    record_operation(node->world, site, refused, "is refused");
}

/* Each key has the whole budget, and one that is past it does not hide another's failure. */
void histories_check_at_end(ao_world *world) {
    histories *histories = &world->checks->histories;
    const history *unchecked = NULL;
    FOR_EACH(key, histories->keys) {
        if (world->run.stopped) return;
        const history *history = (*key)->first->history;
        order_search search = {(*key)->first, NEVER, history->config.max_steps, NULL};
        linearity found = linearize(world, &search, &histories->scratch);
        if (found == NOT_LINEARIZABLE) history_fail(world, *key, search.stuck);
        if (found == OVER_BUDGET) unchecked = history;
    }
    if (unchecked)
        world_cut_off(world,
                      "the history \"%s\" was too hard to check in %u steps or in the run's memory; give it "
                      "more keys or fewer "
                      "unknown outcomes, or raise max_steps in ao_history()",
                      unchecked->config.name, unchecked->config.max_steps);
}
