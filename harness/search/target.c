/* The fuzzer inside a guided engine's process, with or without a campaign. */
#include "search/target.h"

#include "schedule/order.h"
#include "sim/model.h"

#include <stdio.h>
#include <string.h>

static fuzzer *the_fuzzer;
static bool is_alone, is_own_input;

static engine_page *make_own_engine_page(const ao_model *model) {
    schedule base = {.context.scenario = name_of(getenv("ANYORDER_SCENARIO"))};
    problem problem;
    size_t scenario;
    if (!context_set_all(&base.context, getenv("ANYORDER_SET"), &problem))
        fatal("ANYORDER_SET: %s", problem.text);
    if (!model_is_valid(model, &problem) || !model_accepts(model, &base.context, &scenario, &problem))
        fatal("%s", problem.text);
    text content = {0};
    order_print(&content, &base);
    engine_page *shared = memory_zeroed(engine_page_size(&content));
    engine_page_fill(shared, &content);
    text_free(&content);
    schedule_free(&base);
    return shared;
}

void anyorder_target_start(const ao_model *model, guide guide) {
    engine_page *shared = engine_page_inherit();
    is_alone = !shared;
    the_fuzzer = fuzzer_create(model, shared ? shared : make_own_engine_page(model), guide);
}

bool anyorder_target_run(const void *bytes, size_t size) {
    bool wanted = fuzzer_run(the_fuzzer, bytes, size);
    const verdict *verdict = &the_fuzzer->shared->current.verdict;
    if (!is_alone || verdict->status < VERDICT_FAIL) return wanted;
    problem problem;
    verdict_to_problem(verdict, &problem);
    if (verdict->status == VERDICT_ERROR) fatal("%s", problem.text);
    fprintf(stderr,
            "FAIL  %s %s\n      %s\n      For its story, give the saved input to the model's tool: replay "
            "FILE, or shrink FILE.\n",
            failure_kind_names[verdict->kind], verdict->property, problem.text);
    abort();
}

size_t anyorder_target_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed) {
    size_t news_size = engine_page_take_news(the_fuzzer->shared, bytes, room);
    is_own_input = !news_size;
    return news_size ? news_size : anyorder_mutate(bytes, size, room, seed);
}

/* While news is waiting, the plain build may well have been there first. */
void anyorder_target_discover(void) {
    engine_page *shared = the_fuzzer->shared;
    shared->turn.discoveries += is_own_input && shared->news.taken == shared->news.added;
}
