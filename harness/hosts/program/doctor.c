/* The subcommand `doctor`. */
#include "program/load/names.h"
#include "program/load/node_file.h"

#include <anyorder/tool.h>
#include <jansson.h>

enum { LINE_WIDTH = 100 };

static void add_name(const char *name, bool is_variable, void *report) {
    json_array_append_new(json_object_get(report, is_variable ? "variables" : "functions"),
                          ao_json_text(name));
}

static int by_text(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void print_names(FILE *stream, const json_t *names) {
    size_t count = json_array_size(names);
    const char **sorted = must_have(calloc(count + 1, sizeof *sorted));
    for (size_t at = 0; at < count; at++) sorted[at] = json_string_value(json_array_get(names, at));
    qsort(sorted, count, sizeof *sorted, by_text);
    for (size_t at = 0, width = 0; at < count; at++) {
        width += (size_t)fprintf(stream, "%s%s", width ? " " : "  ", sorted[at]);
        if (at + 1 == count || width + strlen(sorted[at + 1]) >= LINE_WIDTH) fputs("\n", stream), width = 0;
    }
    free(sorted);
}

static void list_simulated(ao_invocation *invocation) {
    size_t count;
    const simulated_call *calls = simulated_calls(&count);
    json_t *names = json_array();
    for (size_t at = 0; at < count; at++) json_array_append_new(names, json_string(calls[at].name));
    json_object_set_new(invocation->json, "simulated", names);
    fprintf(invocation->stream, "%zu calls are simulated:\n", count);
    print_names(invocation->stream, names);
}

/* False if it cannot be loaded. */
static bool examine(FILE *stream, const char *path, elf_file file, json_t *reports) {
    bool is_sanitized = elf_content(file, SANITIZED_SECTION).size;
    json_t *report = json_pack("{s:o, s:b, s:[], s:[]}", "file", ao_json_text(path), "sanitized",
                               is_sanitized, "functions", "variables");
    json_array_append_new(reports, report);
    code_each_refused(file, &program_binder, add_name, report);
    const json_t *functions = json_object_get(report, "functions"),
                 *variables = json_object_get(report, "variables");
    if (json_array_size(functions))
        fprintf(stream, "%s names %zu that are not simulated. A run stops only where it calls one:\n", path,
                json_array_size(functions));
    else
        fprintf(stream, "%s names no function that is not simulated\n", path);
    print_names(stream, functions);
    if (json_array_size(variables))
        fputs("It cannot run, since it uses variables from libraries that are not in it:\n", stream);
    print_names(stream, variables);
    if (!is_sanitized)
        fputs("It has no sanitizers and no coverage: those need an anyorder that was built with clang\n",
              stream);
    return !json_array_size(variables);
}

static bool doctor(ao_invocation *invocation) {
    if (!*invocation->operands) list_simulated(invocation);
    json_t *reports = json_array();
    json_object_set_new(invocation->json, "programs", reports);
    bool can_run = true;
    for (const char *const *path = invocation->operands; *path; path++) {
        elf_file file;
        if (!node_file_read(*path, &file, &invocation->problem)) return false;
        can_run &= examine(invocation->stream, *path, file, reports);
        free(file.bytes);
    }
    return can_run;
}

const ao_language language_programs = {
    .name = "programs",
    .subcommands = (const ao_subcommand[]){
        {"doctor", "[NAME.node...]",
         "List what a program names that is not simulated; with no file, all that is", doctor},
        {0}}};
