/* Runs one model's tests, or those named, and judges each. */
#include "kit/test.h"

#include "kit/source.h"

#include <jansson.h>
#include <time.h>

static ao_text open_scripts;
static ending failure;
static const char *given_settings;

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

const char *test_settings(const char *own) {
    static ao_text all;
    if (!given_settings) return own;
    ao_text_clear(&all);
    ao_text_format(&all, "%s;%s", own ? own : "", given_settings);
    return ao_intern(all.bytes);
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

/* Adds the report of its failure, if it fails. */
static void run_test(const test_runner *runner, const char *name, ao_text *report) {
    const ending *ending = runner->run(runner->user, name);
    if (ending) ending_describe(report, ending);
    close_scripts(); /* which finishes those that the test did not */
    if (!ending && (ending = test_failure())) ending_describe(report, ending);
    failure.message.size = 0;
}

/* Returns the verdict, and explains one that the report alone does not. */
static const char *judge(const test *test, ao_text *report) {
    if (!test->fails) return report->size ? "fail" : "pass";
    if (strstr(report->bytes, test->fails)) return "known";
    ao_text explained = {0};
    ao_text_format(&explained, "%s: it should fail with \"%s\", but ", source_model_file(), test->fails);
    if (report->size)
        ao_text_format(&explained, "it fails in another way:\n%s", report->bytes);
    else
        ao_text_add(&explained, "it passes; if the bug is mended, remove \"fails\"");
    ao_text_free(report);
    *report = explained;
    return "fail";
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void run_and_print(FILE *stream, const test_runner *runner, const test *test, json_t *result) {
    double start = seconds_now();
    ao_text report = {0};
    ao_text_clear(&report);
    run_test(runner, test->name, &report);
    const char *verdict = judge(test, &report);
    if (!strcmp(verdict, "fail"))
        fprintf(stream, "FAIL  %s\n%s\n\n", test->name, report.bytes);
    else if (test->fails)
        fprintf(stream, "KNOWN %s: fails as expected, with \"%s\"\n", test->name, test->fails);
    else
        fprintf(stream, "PASS  %s\n", test->name);
    fflush(stream);
    json_object_set_new(result, "verdict", json_string(verdict));
    json_object_set_new(result, "seconds", json_real(seconds_now() - start));
    if (report.size) json_object_set_new(result, "message", ao_json_text(report.bytes));
    ao_text_free(&report);
}

static json_t *add_result(json_t *results, const test *test) {
    json_t *result = must_have(
        json_pack("{s:o, s:o}", "name", ao_json_text(test->name), "file", ao_json_text(source_model_file())));
    json_array_append_new(results, result);
    return result;
}

/* In one model, a wrong name is refused before any test runs. */
static bool has_all(const test *tests, size_t count, const char *const *wanted) {
    for (; *wanted; wanted++) {
        size_t at = 0;
        while (at < count && strcmp(tests[at].name, *wanted) != 0) at++;
        if (at == count) return false;
    }
    return true;
}

void test_run_model(ao_invocation *invocation, const test_runner *runner, json_t *results) {
    ao_text listed = {0};
    const ending *mistake = runner->list(runner->user, &listed);
    if (mistake) ending_describe(&invocation->problem, mistake);
    const test *tests = (const test *)listed.bytes;
    const char *const *wanted = invocation->operands;
    size_t count = mistake ? 0 : listed.size / sizeof *tests, first = json_array_size(results);
    for (size_t at = 0; at < count; at++) add_result(results, &tests[at]);
    given_settings = invocation->settings;
    if (!invocation->files && !has_all(tests, count, wanted)) count = 0;
    bool has_heading = !invocation->files;
    do {
        for (size_t at = 0; at < count; at++) {
            if (*wanted && strcmp(tests[at].name, *wanted) != 0) continue;
            if (!has_heading) fprintf(invocation->stream, "%s\n", source_model_file());
            has_heading = true;
            run_and_print(invocation->stream, runner, &tests[at], json_array_get(results, first + at));
        }
    } while (*wanted && *++wanted);
    ao_text_free(&listed);
}
