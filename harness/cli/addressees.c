/* Asks a worker which types each node handles. */
#include "cli/addressees.h"

#include "base/wide_json.h"
#include "schedule/app_log.h"
#include "search/examine.h"
#include "sim/model.h"

#include <string.h>

/* The caller owns the list. NULL comes with a problem. */
static json_t *describe_nodes(const program *program, const context *context, problem *problem) {
    worker worker = worker_for(program, false);
    result result = {0};
    struct context bare = *context;
    bare.commands = (commands){0};
    worker_use(&worker, &bare);
    worker_ask(&worker, (request){.kind = REQUEST_DESCRIBE}, NULL, &result);
    const char *answer = trace_answer(&result.trace, ANSWER_WORLD);
    json_t *world = answer ? json_loads(answer, 0, NULL) : NULL;
    json_t *nodes = json_incref(json_object_get(world, "nodes"));
    verdict_to_problem(&result.verdict, problem);
    json_decref(world);
    worker_free(&worker);
    result_free(&result);
    return nodes;
}

/* Finds the first two. */
static void find_handlers(const json_t *nodes, const char *type, name_id found[2]) {
    size_t at, inner;
    const json_t *node, *handled;
    json_array_foreach(nodes, at, node) {
        json_array_foreach(json_object_get(node, "handles"), inner, handled)
            if (!strcmp(json_string_value(handled), type) && !found[1])
                found[found[0] != 0] = name_of(json_text_at(node, "name"));
    }
}

static bool address(command *command, const json_t *nodes, problem *problem) {
    name_id found[2] = {0};
    const char *type = name_text(command->type);
    find_handlers(nodes, type, found);
    if (!found[0]) find_handlers(nodes, "*", found);
    command->node = found[0];
    if (!found[0])
        return problem_set(problem, "%s:%d: no node handles \"%s\"", command->site.file, command->site.line,
                           type);
    return !found[1] ||
           problem_set(problem,
                       "%s:%d: both %s and %s handle \"%s\"; give each line a \"node\" and a \"time\", and "
                       "put the rest in \"arguments\"",
                       command->site.file, command->site.line, name_text(found[0]), name_text(found[1]),
                       type);
}

static const json_t *member_of(const json_t *object, const char *first, const char *second) {
    return json_object_get(object, json_object_get(object, first) ? first : second);
}

/* For a model that has no handler for it. The flags come first. */
static bool take_as_header(const invocation *invocation, context *context, const command *given,
                           problem *problem) {
    json_t *object = json_parse(given->json, 0, &(json_error_t){0});
    const json_t *seed = member_of(object, "seed", "workload"),
                 *rules = member_of(object, "rulesVersion", "rules");
    const char *scenario = json_text_at(object, "scenario");
    if (*scenario && !invocation->flags.values[FLAG_SCENARIO]) context->scenario = name_of(scenario);
    if (seed && !invocation->flags.values[FLAG_WORKLOAD])
        context->workload = json_is_string(seed) && !json_is_wide(seed)
                                ? hash_text(json_string_value(seed), 0)
                                : json_bits(seed);
    if (json_is_integer(rules)) context->rules = (unsigned)json_integer_value(rules);
    json_decref(object);
    return model_accepts(invocation->program.model, context, &(size_t){0}, problem) ||
           problem_set(problem, "%s: %s", given->site.file, problem->text);
}

/* A scenario that the log names may have other nodes. */
static json_t *take_context(const invocation *invocation, context *context, json_t *nodes, problem *problem) {
    name_id handlers[2] = {0};
    find_handlers(nodes, APP_CONTEXT, handlers);
    size_t kept = 0, count = context->commands.count;
    bool is_valid = true;
    FOR_EACH(command, context->commands) {
        if (!handlers[0] && !command->node && command->type == name_of(APP_CONTEXT))
            is_valid = is_valid && take_as_header(invocation, context, command, problem);
        else
            context->commands.items[kept++] = *command;
    }
    context->commands.count = kept;
    if (kept == count) return nodes;
    json_decref(nodes);
    return is_valid ? describe_nodes(&invocation->program, context, problem) : NULL;
}

bool addressees_find(const invocation *invocation, context *context, problem *problem) {
    bool is_needed = false;
    FOR_EACH(command, context->commands) is_needed |= !command->node;
    if (!is_needed) return true;
    json_t *nodes = describe_nodes(&invocation->program, context, problem);
    if (nodes) nodes = take_context(invocation, context, nodes, problem);
    bool is_found = nodes;
    FOR_EACH(command, context->commands)
        is_found = is_found && (command->node || address(command, nodes, problem));
    json_decref(nodes);
    return is_found;
}
