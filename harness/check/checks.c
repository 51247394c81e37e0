/* Attaches the checks to a world, and passes its steps, commits and crashes on to them. */
#include "check/checks.h"

#include "check/agreement.h"
#include "check/checkpoint.h"
#include "check/diff.h"
#include "check/no_op.h"
#include "check/property.h"
#include "check/token.h"
#include "sim/ending.h"
#include "sim/event.h"

#include "sim/tracing.h"

/* Recording a large state after each of many steps takes quadratic time. */
enum { MAX_TRACED_FIELDS = 10000000 };

static void record_change(void *node, const char *path, const char *before, const char *after) {
    ao_world *world = ((ao_node *)node)->world;
    world_record(world, (ao_site){0},
                 (record){.kind = RECORD_STATE,
                          .step = world->run.steps,
                          .node = ((ao_node *)node)->name,
                          .text = path,
                          .before = before,
                          .after = after});
}

static void trace_state(ao_node *node) {
    checks *checks = node->world->checks;
    node_checks *own = checks_of(node);
    if (!node->config.fields || checks->traced_fields > MAX_TRACED_FIELDS) return;
    own->second_tree = !own->second_tree;
    arena_empty(&own->trees[own->second_tree]);
    field_result now = fields_of_node(node, (field_request){.tree = &own->trees[own->second_tree]});
    differ differ = {.mode = DIFF_STATE, .found = record_change, .user = node};
    fields_diff(&differ, own->state, now.root);
    text_free(&differ.path);
    own->state = now.root;
    checks->traced_fields += now.count;
    if (checks->traced_fields > MAX_TRACED_FIELDS)
        world_record(node->world, (ao_site){0},
                     (record){.kind = RECORD_LOG,
                              .node = node->name,
                              .text = "the state is too large to show its changes from here on"});
}

static void stepped(ao_node *node) {
    ao_world *world = node->world;
    if (world_traces(world, RECORD_STATE) && world->verdict->status != VERDICT_ERROR) trace_state(node);
    FOR_EACH(check, checks_of(node)->after_step) {
        if (world->run.stopped) return;
        visit visit = node_begin_visit(node, (*check)->config.user);
        (*check)->config.after_step(node);
        node_end_visit(node, visit);
    }
}

static void committed(ao_node *node) {
    tokens_commit(node);
    monotones_end_transaction(node, true);
}

static void crashed(ao_node *node) {
    checks_of(node)->crashes++;
    tokens_crash(node);
    waits_crash(node);
    monotones_end_transaction(node, false);
}

static void write_payload(const void *subject, ao_fields *out) {
    const event *described = subject;
    ao_world *world = described->route->node->world;
    event *handled = world->run.event;
    void *user = world->run.user;
    world->run.event = NULL;
    world->run.user = described->route->handler->config.user;
    described->route->handler->config.describe(&described->message, out);
    world->run.user = user;
    world->run.event = handled;
}

static void describe(ao_world *world, const event *event, text *out) {
    const handler *handler = event->route->handler;
    if (event_task(event) == TASK_COMMAND) {
        if (event->command->argument_count) text_add_printable(out, event->command->json, "");
    } else if (handler->config.describe) {
        arena tree = {0};
        const field *root =
            fields_write(world, (field_request){.site = handler->site, .tree = &tree}, write_payload, event)
                .root;
        if (root->first) field_print(out, root);
        arena_free(&tree);
    }
}

static void release(void *user) {
    ao_world *world = user;
    checks *checks = world->checks;
    for (size_t at = 0; checks->nodes && at < world->nodes->all.count; at++) {
        vector_free(checks->nodes[at].after_step);
        arena_free(&checks->nodes[at].trees[0]);
        arena_free(&checks->nodes[at].trees[1]);
    }
    vector_free(checks->all);
    vector_free(checks->token_kinds);
    vector_free(checks->agreements);
    vector_free(checks->sometimes);
    vector_free(checks->no_ops);
    vector_free(checks->tokens);
    waits_free(&checks->waits);
    histories_free(&checks->histories);
    table_free(&checks->probes);
    arena_free(&checks->trees);
}

void checks_attach(ao_world *world, tally *tally) {
    world->checks = arena_zeroed(&world->for_life.arena, sizeof *world->checks);
    world->checks->tally = tally;
    world->observer = (observer){stepped, committed, crashed, checkpoint_compare, describe, waits_may_run_on};
    ao_on_destroy(world, release, world);
}

void checks_finish_setup(ao_world *world) {
    checks *checks = world->checks;
    checks->nodes = arena_zeroed(&world->for_life.arena, world->nodes->all.count * sizeof *checks->nodes);
    FOR_EACH(check, checks->all) {
        if (!require_nodes(world, check->site, check->config.nodes) || !check->config.after_step) continue;
        FOR_EACH(node, world->nodes->all) {
            if (check->config.nodes && !list_has(check->config.nodes, (*node)->config.name, true)) continue;
            vector_push(checks_of(*node)->after_step, check);
            (*node)->checked = true;
        }
    }
    tokens_finish_setup(world);
    agreements_finish_setup(world);
}

void checks_begin_run(ao_world *world) {
    checks *checks = world->checks;
    checks->tokens.count = checks->traced_fields = checks->outcome = 0;
    checks->compares_checkpoints = checks->is_counted = false;
    arena_empty(&checks->trees);
    waits_begin_run(&checks->waits);
    histories_begin_run(&checks->histories);
    no_ops_begin_run(world);
    for (size_t at = 0; at < world->nodes->all.count; at++) {
        node_checks *own = &checks->nodes[at];
        own->crashes = 0;
        own->first_act = own->remembered = NULL;
        own->uncommitted = NULL;
        own->state = NULL;
    }
}

uint64_t *checks_counter(ao_world *world, ao_site site, tally_kind kind, const char *name) {
    uint64_t *counter = tally_counter(world->checks->tally, kind, name);
    if (!counter)
        world_mistake(world, site, "more than %d different no-ops, tokens, outcomes and \"sometimes\"",
                      MAX_TALLIES);
    return counter ? counter : tally_counter(NULL, kind, name);
}
