/* `test`: runs a model's tests, or those named, and reports each. */
#include "kit/test.h"

#include "kit/source.h"

#include <jansson.h>

static ao_text open_scripts;
static ending failure;

const ending *test_failure(void) {
    return failure.message.size ? &failure : NULL;
}

static void note_failure(ao_site site, const char *report, void *unused) {
    (void)unused;
    if (!test_failure()) ao_text_add(ending_begin(&failure, AO_MISTAKE, NULL, site), report);
}

ao_script_config test_script_config(void) {
    return (ao_script_config){.model = ao_program_model(), .on_failure = note_failure};
}

ao_script *test_open_script(ao_site site, ao_script_config config) {
    ao_script *script = ao_script_open_at(site, config);
    pointers_add(&open_scripts, script);
    return script;
}

static void close_scripts(void) {
    for (size_t at = 0; at < pointers_count(&open_scripts); at++)
        ao_script_close(((ao_script **)open_scripts.bytes)[at]);
    open_scripts.size = 0;
}

static bool run_test(ao_invocation *invocation, const test_runner *runner, const char *name) {
    const ending *ending = runner->run(runner->user, name);
    ao_text report = {0};
    if (ending) ending_describe(&report, ending);
    close_scripts(); /* which finishes those that the test did not */
    if (!ending && (ending = test_failure())) ending_describe(&report, ending);
    failure.message.size = 0;
    fprintf(invocation->stream, "%s  %s\n", ending ? "FAIL" : "PASS", name);
    if (ending) fprintf(invocation->stream, "%s\n\n", report.bytes);
    fflush(invocation->stream);
    if (ending)
        json_array_append_new(json_object_get(invocation->json, "failures"),
                              json_pack("{s:s, s:o, s:o}", "kind", "test", "property", ao_json_text(name),
                                        "message", ao_json_text(report.bytes)));
    ao_text_free(&report);
    return !ending;
}

static bool run_tests(ao_invocation *invocation, const test_runner *runner, const char *const *names) {
    unsigned count = 0, passed = 0;
    for (; names[count]; count++) passed += run_test(invocation, runner, names[count]);
    fprintf(invocation->stream, "\n%u of %u tests passed\n", passed, count);
    invocation->runs = count;
    return passed == count;
}

static bool are_known(const char *const *wanted, const char *const *names, size_t count, ao_text *problem) {
    for (; *wanted; wanted++) {
        size_t at = 0;
        while (at < count && strcmp(names[at], *wanted) != 0) at++;
        if (at < count) continue;
        ao_text_format(problem, "%s: there is no test \"%s\"; did you mean \"%s\"?", source_model_file(),
                       *wanted, ao_nearest(*wanted, names, count));
        return false;
    }
    return true;
}

bool test_run_all(ao_invocation *invocation, const test_runner *runner) {
    ao_text listed = {0};
    const ending *mistake = runner->list(runner->user, &listed);
    if (mistake) ending_describe(&invocation->problem, mistake);
    pointers_add(&listed, NULL);
    const char *const *names = (const char *const *)listed.bytes, *const *wanted = invocation->operands;
    bool passed = !mistake && are_known(wanted, names, pointers_count(&listed) - 1, &invocation->problem) &&
                  run_tests(invocation, runner, *wanted ? wanted : names);
    ao_text_free(&listed);
    return passed;
}
