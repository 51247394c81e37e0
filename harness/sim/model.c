/* A model's scenarios and options. */
#include "sim/model.h"

#include "base/nearest.h"
#include "sim/command.h"
#include "sim/ending.h"

#include <errno.h>
#include <string.h>

size_t model_scenario_count(const ao_model *model) {
    size_t count = 0;
    while (model->scenarios && model->scenarios[count].name) count++;
    return MAX(count, 1);
}

const ao_scenario *model_scenario(const ao_model *model, size_t index) {
    static const ao_scenario only = {.name = "default"};
    return model->scenarios && model->scenarios->name ? &model->scenarios[index] : &only;
}

unsigned model_rules(const ao_model *model) {
    return model->rules ? model->rules : 1;
}

/* anyorder_add_model() defines it for a model with RULES_FILES. */
extern const uint64_t anyorder_rules_files_hash __attribute__((weak));

static uint64_t rules_hash(const ao_model *model) {
    return model->rules_hash || !&anyorder_rules_files_hash ? model->rules_hash : anyorder_rules_files_hash;
}

bool model_is_valid(const ao_model *model, problem *problem) {
    if (!model || !name_is_valid(name_of(model->name)))
        return problem_set(problem, "the model needs a printable name");
    for (size_t at = 0; at < model_scenario_count(model); at++) {
        const char *name = model_scenario(model, at)->name;
        if (!name_is_valid(name_of(name)))
            return problem_set(problem, "scenario %zu needs a printable name", at + 1);
        for (size_t earlier = 0; earlier < at; earlier++)
            if (!strcmp(model_scenario(model, earlier)->name, name))
                return problem_set(problem, "the model has two scenarios called \"%s\"", name);
    }
    return true;
}

static const ao_option *find_option(const ao_model *model, const char *key, problem *problem) {
    nearest nearest = {.wrong = key};
    for (const ao_option *option = model->options; option && option->name; option++) {
        if (list_has(option->name, key, true)) return option;
        nearest_offer(&nearest, option->name);
    }
    problem_write(problem, "%s has no option \"%s\"%s", model->name, key, nearest_hint(&nearest));
    return NULL;
}

static bool is_choice(const ao_option *option, const char *word, problem *problem) {
    nearest nearest = {.wrong = word};
    for (const ao_choice *choice = option->choices; choice && choice->name; choice++) {
        if (!strcmp(choice->name, word)) return true;
        nearest_offer(&nearest, choice->name);
    }
    return !option->choices || problem_set(problem, "the option \"%s\" has no choice \"%s\"%s", option->name,
                                           word, nearest_hint(&nearest));
}

static bool accepts_setting(const ao_model *model, const setting *setting, problem *problem) {
    const ao_option *option = find_option(model, name_text(setting->key), problem);
    bool accepted = option;
    text word = {0};
    for (const char *rest = setting->value; accepted && list_next(&rest, &word);)
        accepted = is_choice(option, word.bytes, problem);
    text_free(&word);
    return accepted;
}

bool model_accepts(const ao_model *model, context *context, size_t *scenario, problem *problem) {
    if (!context->model) context->model = name_of(model->name);
    if (!context->rules) context->rules = model_rules(model);
    if (context->model != name_of(model->name))
        return problem_set(problem, "it is for the model \"%s\", and this is \"%s\"",
                           name_text(context->model), model->name);
    if (context->rules != model_rules(model))
        return problem_set(problem, "it is for rules %u of %s, and this model has rules %u", context->rules,
                           model->name, model_rules(model));
    uint64_t hash = rules_hash(model);
    context->has_other_rules |= context->rules_hash && hash && context->rules_hash != hash;
    context->rules_hash = hash;
    FOR_EACH(setting, context->settings)
        if (!accepts_setting(model, setting, problem)) return false;
    nearest nearest = {.wrong = name_text(context->scenario)};
    for (*scenario = 0; *scenario < model_scenario_count(model); ++*scenario) {
        const char *name = model_scenario(model, *scenario)->name;
        if (!context->scenario || context->scenario == name_of(name)) return true;
        nearest_offer(&nearest, name);
    }
    return problem_set(problem, "%s has no scenario \"%s\"%s", model->name, nearest.wrong,
                       nearest_hint(&nearest));
}

KEY_SPACE(option_questions);

typedef struct option_answer {
    const char *value;
    bool has_choice;
} option_answer;

/* Remembered, so that a handler can ask as often as it likes. */
static const option_answer *answer(ao_site site, const char *key, const char *choice) {
    static const option_answer none = {0};
    ao_world *world = world_required("ao_option");
    name_id name = name_of(key);
    uint64_t question = table_key(&option_questions, (uint64_t)name << 32 | name_of(choice));
    option_answer *known = table_get(&world->for_life.table, question);
    if (known) return known;
    problem problem;
    const ao_option *option = find_option(world->model, name_text(name), &problem);
    if (!option || (choice && !is_choice(option, choice, &problem))) {
        world_mistake(world, site, "%s", problem.text);
        return &none;
    }
    known = *table_place(&world->for_life.table, question) =
        arena_take(&world->for_life.arena, sizeof *known);
    known->value = context_setting(&world->inputs->fixed, name);
    if (!known->value) known->value = option->fallback;
    known->has_choice = choice && known->value && list_has(known->value, choice, false);
    return known;
}

const char *ao_option_text_at(ao_site site, const char *key) {
    return answer(site, key, NULL)->value;
}

bool ao_option_has_at(ao_site site, const char *key, const char *choice) {
    return answer(site, key, choice)->has_choice;
}

int64_t ao_option_int_at(ao_site site, const char *key) {
    const char *value = ao_option_text_at(site, key);
    if (!value) return 0;
    char *end;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    if (!errno && end != value && !*end) return number;
    world_mistake(current_world, site, "the option \"%s\" must be a whole number, not \"%s\"", key, value);
    return 0;
}

const char *ao_option_key(size_t index) {
    const context *context = &world_required("ao_option_key")->inputs->fixed;
    return index < context->settings.count ? name_text(context->settings.items[index].key) : NULL;
}
