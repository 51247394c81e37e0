/* `list`: the model's scenarios, options and nodes. */
#include "cli/subcommands.h"
#include "report/json.h"
#include "search/examine.h"
#include "sim/model.h"

static void print_entry(text *out, int indent, const char *name, const char *summary) {
    text_format(out, "%*s", indent, "");
    text_add_fitted(out, name,
                    summary ? MAX(string_columns(name), (size_t)(29 - indent)) : string_columns(name));
    if (summary) text_add(out, " ");
    text_add_printable(out, summary ? summary : "", "");
    text_add(out, "\n");
}

static json_t *list_options(text *out, const ao_model *model) {
    json_t *options = json_array();
    if (model->options && model->options->name) text_add(out, "\noptions (--set KEY=VALUE)\n");
    for (const ao_option *option = model->options; option && option->name; option++) {
        json_t *choices = json_array();
        print_entry(out, 3, option->name, option->summary);
        if (option->fallback) print_entry(out, 6, "default", option->fallback);
        for (const ao_choice *choice = option->choices; choice && choice->name; choice++) {
            print_entry(out, 6, choice->name, choice->summary);
            json_append(choices, json_pack("{s:o, s:o}", "name", json_text(choice->name), "summary",
                                           json_text(choice->summary)));
        }
        json_append(options, json_pack("{s:o, s:o, s:o, s:o}", "name", json_text(option->name), "summary",
                                       json_text(option->summary), "default", json_text(option->fallback),
                                       "choices", choices));
    }
    return options;
}

static void print_nodes(text *out, const char *scenario, const json_t *world) {
    size_t at, inner;
    const json_t *node, *type;
    text_format(out, "\nnodes in \"%s\", and what they handle\n", scenario);
    json_array_foreach(json_object_get(world, "nodes"), at, node) {
        text types = {0};
        json_array_foreach(json_object_get(node, "handles"), inner, type) {
            if (string_columns(text_string(&types)) > 60) {
                text_format(&types, " and %zu more",
                            json_array_size(json_object_get(node, "handles")) - inner);
                break;
            }
            text_format(&types, "%s%s", inner ? ", " : "", json_string_value(type));
        }
        print_entry(out, 3, json_string_value(json_object_get(node, "name")), types.bytes);
        text_free(&types);
    }
}

/* Setting each scenario up also shows any mistake in it. NULL after one. */
static json_t *describe(invocation *invocation, worker *worker, const context *context) {
    result result = {0};
    worker_use(worker, context);
    worker_ask(worker, (request){.kind = REQUEST_DESCRIBE}, NULL, &result);
    const char *answer = trace_answer(&result.trace, ANSWER_WORLD);
    json_t *world = answer ? json_loads(answer, 0, NULL) : NULL;
    problem problem;
    verdict_to_problem(&result.verdict, &problem);
    if (!world) conclude_error(invocation, name_text(context->scenario), &problem);
    result_free(&result);
    return world;
}

static json_t *list_scenarios(text *out, invocation *invocation, context *context) {
    const ao_model *model = invocation->program.model;
    worker worker = worker_for(&invocation->program, false);
    json_t *scenarios = json_array();
    name_id only = context->scenario;
    text_add(out, "\nscenarios (--scenario NAME)\n");
    for (size_t at = 0; at < model_scenario_count(model) && invocation->status == VERDICT_PASS; at++) {
        const ao_scenario *scenario = model_scenario(model, at);
        context->scenario = name_of(scenario->name);
        json_t *world = !only || only == context->scenario ? describe(invocation, &worker, context) : NULL;
        if (!world) continue;
        print_entry(out, 3, scenario->name, scenario->summary);
        json_put(world, "name", json_text(scenario->name));
        json_put(world, "summary", json_text(scenario->summary));
        json_append(scenarios, world);
    }
    worker_free(&worker);
    return scenarios;
}

void list_main(invocation *invocation) {
    const ao_model *model = invocation->program.model;
    source source = {0};
    if (source_open(&source, invocation, NULL)) {
        text out = {0};
        text_format(&out, "%s, rules %u%s", model->name, model_rules(model), model->summary ? ": " : "");
        print_entry(&out, 0, model->summary ? model->summary : "", NULL);
        json_t *scenarios = list_scenarios(&out, invocation, &source.schedule.context),
               *first = json_array_get(scenarios, 0);
        if (first) print_nodes(&out, json_string_value(json_object_get(first, "name")), first);
        json_put(invocation->json, "rules", json_integer(model_rules(model)));
        json_put(invocation->json, "scenarios", scenarios);
        json_put(invocation->json, "options", list_options(&out, model));
        if (invocation->status == VERDICT_PASS) say(invocation, &out);
        text_free(&out);
    }
    source_free(&source);
}
