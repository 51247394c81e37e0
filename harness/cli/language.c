/* Chooses a model's language by its file's name, loads the model, and runs that language's subcommands. */
#include "cli/language.h"

#include "report/json.h"

#include <ctype.h>

static const ao_model *loaded;

/* Adds their names, joined by "or". */
static void add_names(text *out, const ao_language *const *languages) {
    text_add(out, languages[0]->name);
    while (*++languages && (*languages)->load) text_format(out, " or %s", (*languages)->name);
}

static void add_example_file(text *out, const char *stem, const ao_language *language) {
    text_format(out, "%s%.*s", stem, (int)strcspn(language->extensions, ","), language->extensions);
}

const ao_model *language_placeholder_model(const ao_language *const *languages) {
    static ao_model model = {.name = "anyorder"};
    static text summary, file;
    if (model.file) return &model;
    text_add(&summary, "fuzzes the order of arrivals in a ");
    add_names(&summary, languages);
    text_add(&summary, " model");
    add_example_file(&file, "FILE", *languages);
    model.summary = summary.bytes;
    model.file = file.bytes;
    return &model;
}

static const ao_language *inherited_language(const ao_language *const *languages) {
    do
        if (getenv((*languages)->variable)) return *languages;
    while (*++languages && (*languages)->load);
    return NULL;
}

bool language_is_inherited(const ao_language *const *languages) {
    return inherited_language(languages);
}

const ao_model *ao_hosted_model(const ao_language *const *languages) {
    if (loaded) return loaded;
    const ao_language *language = inherited_language(languages);
    if (!language) fatal("set %s to the model's %s file", (*languages)->variable, (*languages)->name);
    text problem = {0};
    loaded = language->load(getenv(language->variable), &problem);
    if (!loaded) fatal("%s", text_string(&problem));
    return loaded;
}

static const ao_language *language_of_file(const ao_language *const *languages, const char *path) {
    char extension[16] = {0};
    const char *dot = strrchr(path, '.');
    for (size_t at = 0; dot && dot[at] && at < sizeof extension - 1; at++)
        extension[at] = (char)tolower((unsigned char)dot[at]);
    do
        if (list_has((*languages)->extensions, extension, false)) return *languages;
    while (*++languages && (*languages)->load);
    return NULL;
}

static const ao_model *load(invocation *invocation, const ao_language *language, const char *path,
                            text *problem) {
    for (const ao_language *const *each = invocation->languages; *each && (*each)->load; each++)
        unsetenv((*each)->variable);
    setenv(language->variable, path, true);
    invocation->language = language;
    return language->load(path, problem);
}

static void add_file_needed(text *problem, const ao_language *const *languages) {
    text_add(problem, "a subcommand and then a ");
    add_names(problem, languages);
    add_example_file(problem, " file are needed, as in: anyorder fuzz model", *languages);
}

/* The place of the first operand that is a model's file, or `argc`. */
static int find_model_file(const ao_language *const *languages, int argc, char **argv) {
    bool are_flags_over = false;
    for (int place = 2; place < argc; place++) {
        if (are_flags_over || *argv[place] != '-') {
            if (language_of_file(languages, argv[place])) return place;
        } else if (flags_value_follows(argv[place])) {
            place++;
        } else {
            are_flags_over = !strcmp(argv[place], "--");
        }
    }
    return argc;
}

bool language_load_model(invocation *invocation, int *argc, char **argv) {
    int place = find_model_file(invocation->languages, *argc, argv);
    const ao_language *language = place < *argc ? language_of_file(invocation->languages, argv[place]) : NULL;
    text problem = {0};
    if (!language) add_file_needed(&problem, invocation->languages);
    loaded = language ? load(invocation, language, argv[place], &problem) : NULL;
    if (!loaded) {
        json_object_del(invocation->json, "model");
        conclude_error_text(invocation, "usage", text_string(&problem));
        text_free(&problem);
        return false;
    }
    memmove(argv + place, argv + place + 1, (size_t)((*argc)-- - place) * sizeof *argv);
    invocation->program.model = loaded;
    json_put(invocation->json, "model", json_text(loaded->name));
    return true;
}

void language_run_subcommand(invocation *invocation, const ao_subcommand *subcommand) {
    vector_push(invocation->flags.operands, NULL);
    ao_invocation call = {.model = invocation->program.model,
                          .operands = invocation->flags.operands.items,
                          .stream = invocation->stream,
                          .json = invocation->json};
    invocation->status = subcommand->passes(&call) ? VERDICT_PASS : VERDICT_FAIL;
    invocation->runs = call.runs;
    if (call.problem.size) conclude_error_text(invocation, subcommand->name, call.problem.bytes);
    text_free(&call.problem);
}

json_t *ao_json_text(const char *text) {
    return json_text(text);
}
