/* The tool `anyorder`: takes the Lua file out of its arguments, and passes all but two subcommands on. */
#include "coverage.h"
#include "model.h"
#include "source.h"
#include "subcommands.h"

#include <stdlib.h>

typedef struct subcommand {
    const char *name, *operands, *summary;
    int (*main)(invocation *invocation);
} subcommand;

static const subcommand subcommands[] = {
    {"test", "[NAME...]", "Run the model's scripted tests, or those named", test_main},
    {"globals", "[PATH...]",
     "List the globals that Lua files read and nothing defines; by default in the model's folder",
     globals_main}};

static const subcommand *find_subcommand(const char *name) {
    for (size_t at = 0; at < COUNT_OF(subcommands); at++)
        if (!strcmp(subcommands[at].name, name)) return &subcommands[at];
    return NULL;
}

static bool has_argument(char **argv, const char *wanted) {
    while (*++argv)
        if (!strcmp(*argv, wanted)) return true;
    return false;
}

static invocation begin(char **argv) {
    return (invocation){.stream = has_argument(argv, "--json") ? stderr : stdout,
                        .answer = must_have(json_pack("{s:n, s:i, s:[]}", "verdict", "runs", 0, "failures"))};
}

static int conclude(invocation *invocation, int status) {
    json_object_set_new(invocation->answer, "verdict",
                        json_string((const char *[]){"pass", "fail", "error"}[status]));
    if (status == 2) {
        fprintf(stderr, "error: %s\n", invocation->problem.bytes);
        json_object_set_new(invocation->answer, "error", json_of_text(invocation->problem.bytes));
    }
    if (invocation->stream != stdout && !json_dumpf(invocation->answer, stdout, JSON_INDENT(2))) puts("");
    json_decref(invocation->answer);
    buffer_free(&invocation->problem);
    return status;
}

static int run_own(const subcommand *subcommand, const ao_model *model, char **argv) {
    invocation invocation = begin(argv);
    json_object_set_new(invocation.answer, "model", json_of_text(model->name));
    char **kept = invocation.operands = argv + 2;
    for (char **argument = kept; *argument; argument++) {
        if (**argument != '-')
            *kept++ = *argument;
        else if (strcmp(*argument, "--json") != 0 && !invocation.problem.size)
            buffer_format(&invocation.problem, "%s has no flag \"%s\"; its only flag is --json",
                          subcommand->name, *argument);
    }
    *kept = NULL;
    return conclude(&invocation, invocation.problem.size ? 2 : subcommand->main(&invocation));
}

static int explain(const ao_model *model, int argc, char **argv) {
    const subcommand *own = argc > 1 ? find_subcommand(argv[1]) : NULL;
    if (argc > 2 && !strcmp(argv[1], "help")) own = find_subcommand(argv[2]);
    if (own)
        return printf("%s.\n\nUsage: %s %s FILE.lua %s [--json]\n", own->summary, argv[0], own->name,
                      own->operands) < 0;
    int status = ao_main(model, argc, argv);
    if (argc > 2 || (argc == 2 && !strcmp(argv[1], "--version"))) {
        if (argc == 2) puts(LUA_RELEASE);
        return status;
    }
    puts("\nFor Lua alone:");
    for (size_t at = 0; at < COUNT_OF(subcommands); at++)
        printf("  %-15s %s\n", subcommands[at].name, subcommands[at].summary);
    return status;
}

int main(int argc, char **argv) {
    static const ao_model any = {
        .name = "anyorder", .summary = "fuzzes the order of arrivals in a Lua model", .file = "FILE.lua"};
    coverage_start();
    if (argc < 2 || !strcmp(argv[1], "help") || !strcmp(argv[1], "--version") ||
        has_argument(argv, "--help") || has_argument(argv, "-h"))
        return explain(&any, argc, argv);
    if (*argv[1] == '-' && getenv(MODEL_VARIABLE)) return ao_main(ao_program_model(), argc, argv);

    int place = 2;
    while (place < argc && !source_is_lua_file(argv[place])) place++;
    buffer problem = {0};
    const ao_model *model = place < argc ? model_load(argv[place], &problem) : NULL;
    if (!model) {
        invocation invocation = begin(argv);
        invocation.problem = problem;
        if (!problem.size)
            buffer_add_text(&invocation.problem,
                            "a subcommand and then a Lua file are needed, as in: anyorder fuzz model.lua");
        return conclude(&invocation, 2);
    }
    setenv(MODEL_VARIABLE, model->file, true);
    memmove(argv + place, argv + place + 1, (size_t)(argc-- - place) * sizeof *argv);
    const subcommand *own = find_subcommand(argv[1]);
    return own ? run_own(own, model, argv) : ao_main(model, argc, argv);
}
