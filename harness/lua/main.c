/* The tool `anyorder`: takes the Lua file out of its arguments, and passes the rest on. */
#include "coverage.h"
#include "model.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool is_lua_file(const char *argument) {
    const char *extension = strrchr(argument, '.');
    return extension && !strcasecmp(extension, ".lua");
}

static bool has_argument(char **argv, const char *wanted) {
    while (*++argv)
        if (!strcmp(*argv, wanted)) return true;
    return false;
}

static int refuse(char **argv, const char *problem) {
    fprintf(stderr, "error: %s\n", problem);
    if (!has_argument(argv, "--json")) return 2;
    json_t *answer = json_pack("{s:s, s:i, s:[], s:o?}", "verdict", "error", "runs", 0, "failures", "error",
                               json_string(problem));
    json_dumpf(answer, stdout, 0);
    json_decref(answer);
    puts("");
    return 2;
}

static int explain(int argc, char **argv) {
    static const ao_model any = {
        .name = "anyorder", .summary = "fuzzes the order of arrivals in a Lua model", .file = "FILE.lua"};
    return ao_main(&any, argc, argv);
}

int main(int argc, char **argv) {
    coverage_start();
    bool asks_about_tool = argc < 2 || !strcmp(argv[1], "help") || !strcmp(argv[1], "--version") ||
                           has_argument(argv, "--help") || has_argument(argv, "-h");
    int place = 2;
    while (place < argc && !is_lua_file(argv[place])) place++;
    if (place >= argc && asks_about_tool) return explain(argc, argv);
    if (place >= argc && *argv[1] == '-' && getenv(MODEL_VARIABLE))
        return ao_main(ao_program_model(), argc, argv);
    if (place >= argc)
        return refuse(argv, "a subcommand and then a Lua file are needed, as in: anyorder fuzz model.lua");

    buffer problem = {0};
    const ao_model *model = model_load(argv[place], &problem);
    if (!model) return refuse(argv, problem.bytes);
    setenv(MODEL_VARIABLE, model->file, true);
    memmove(argv + place, argv + place + 1, (size_t)(argc-- - place) * sizeof *argv);
    return ao_main(model, argc, argv);
}
