/* Asks what contract each scenario of a search came out with. */
#include "campaign/review.h"

#include "search/examine.h"
#include "sim/model.h"

#include <math.h>
#include <string.h>

/* One that several scenarios give is listed once. */
static void add_warning(summary *summary, json_t *warning, json_t *scenario) {
    json_t *known = NULL, *each;
    size_t at;
    json_array_foreach(summary->warnings, at, each)
        if (!strcmp(json_text_at(each, "message"), json_text_at(warning, "message")) &&
            !strcmp(json_text_at(each, "source"), json_text_at(warning, "source")))
            known = each;
    if (!known) {
        json_put(known = warning, "scenarios", json_array());
        summary_warn(summary, json_incref(warning));
    }
    if (scenario) json_array_append(json_object_get(known, "scenarios"), scenario);
}

static void review_scenario(summary *summary, worker *worker, const context *context) {
    result result = {0};
    worker_use(worker, context);
    worker_ask(worker, (request){.kind = REQUEST_CONTRACT, .deadline = INFINITY}, NULL, &result);
    const char *answer = trace_answer(&result.trace, ANSWER_CONTRACT);
    json_t *contract = answer ? json_loads(answer, 0, NULL) : NULL, *warning;
    size_t at;
    json_array_foreach(json_object_get(contract, "warnings"), at, warning)
        add_warning(summary, warning,
                    model_scenario_count(summary->model) > 1 ? json_object_get(contract, "scenario") : NULL);
    json_object_del(contract, "warnings");
    if (contract) json_append(summary->contracts, contract);
    result_free(&result);
}

void review_contracts(summary *summary, const program *program, const context *base) {
    if (summary->progress.runs <= summary->progress.cut_off + summary->unfinished ||
        summary->reference_was_cut_off)
        return;
    worker worker = worker_for(program, false);
    worker.hasty = true;
    context context = {0};
    context_copy(&context, base);
    summary->contracts = memory_checked(json_array());
    for (size_t at = 0;
         at < (summary->all_scenarios ? model_scenario_count(summary->model) : 1) && !interrupted; at++) {
        if (summary->all_scenarios) context.scenario = name_of(model_scenario(summary->model, at)->name);
        review_scenario(summary, &worker, &context);
    }
    context_free(&context);
    worker_free(&worker);
}
