/* Opens, fails and closes scripts. */
#include "script/script.h"

#include "report/story.h"
#include "report/terminal.h"
#include "sim/contract.h"
#include "sim/loop.h"
#include "sim/model.h"
#include "sim/point.h"

#include <stdio.h>

enum { JOURNAL_SIZE = 64 << 20 };

void report_failure_to(const ao_script_config *config, ao_site site, const char *report) {
    if (config->on_failure) {
        config->on_failure(site, report, config->user);
        return;
    }
    fprintf(stderr, "%s:%d: %s", site.file, site.line, report);
    abort();
}

static void stop(ao_script *script, ao_site site) {
    script->has_stopped = true;
    acting_node = NOBODY;
    report_failure_to(&script->config, site, text_string(&script->report));
}

void script_fail(ao_script *script, ao_site site, const char *format, ...) {
    if (script->has_stopped) return;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&script->report, format, arguments);
    va_end(arguments);
    text_add(&script->report, "\n");
    trace trace = {0};
    trace_read(&trace, script->runner.monitor.journal);
    print_last_steps(&script->report, &trace);
    trace_free(&trace);
    stop(script, site);
}

static void report_finding(ao_script *script) {
    finding finding = {.result = {.verdict = script->verdict, .reference_passed = true}};
    finding.result.schedule.context.scenario = script->trial.context.scenario;
    vector_copy(finding.result.schedule.faults, script->world->faults->fired);
    trace_read(&finding.result.trace, script->runner.monitor.journal);
    text_add(&script->report, "a check of the model failed\n");
    print_finding(&script->report, &finding, false);
    finding_free(&finding);
    stop(script, script->site);
}

bool script_end_verb(ao_script *script) {
    script->is_running = false;
    if (script->has_stopped || script->verdict.status == VERDICT_PASS) return !script->has_stopped;
    problem problem;
    verdict_to_problem(&script->verdict, &problem);
    bool is_own = script->verdict.line == script->site.line && script->site.file &&
                  !strcmp(script->verdict.file, script->site.file);
    if (script->verdict.status == VERDICT_FAIL)
        report_finding(script);
    else
        script_fail(script, script->site, "%s", is_own ? script->verdict.message : problem.text);
    return false;
}

bool script_enter(ao_script *script) {
    if (script->world) current_world = script->world;
    return !script->has_stopped;
}

bool script_begin_verb(ao_script *script) {
    if (!script_enter(script)) return false;
    if (script->has_finished || script->is_running)
        script_fail(script, script->site,
                    script->has_finished ? "the script has finished, so it can only be read"
                                         : "a verb cannot be used from inside the run");
    script->is_running = true;
    return !script->has_stopped;
}

bool script_context(const ao_script_config *config, context *context, problem *problem) {
    size_t scenario;
    context->scenario = name_of(config->scenario);
    context->workload = config->workload;
    context->own_commands = config->without_commands;
    return model_is_valid(config->model, problem) && context_set_all(context, config->set, problem) &&
           model_accepts(config->model, context, &scenario, problem);
}

static void begin_run(ao_script *script) {
    ao_world *world = script->world = script->trial.world;
    if (script->config.horizon_us > 0)
        script->trial.horizon_us = world->contract->horizon_us =
            MIN(OR_NONE(script->config.horizon_us), MAX_TIME_US);
    trial_run_reference(&script->trial);
    trial_begin(&script->trial);
    world->faults->chooser = (chooser){script_choose, script};
    point_choose_at(world, POINT_ARRIVAL, 0);
    point_choose_at(world, POINT_HANDLER, 0);
    world_boot(world);
}

ao_script *ao_script_open_at(ao_site site, ao_script_config config) {
    ao_script *script = memory_zeroed(sizeof *script);
    script->config = config;
    script->site = script->opened = site;
    script_watch(script);
    journal *journal = memory_zeroed(sizeof *journal + JOURNAL_SIZE);
    journal->capacity = JOURNAL_SIZE;
    script->runner = (runner){.model = config.model,
                              .verdict = &script->verdict,
                              .monitor = {.level = TRACE_FULL, .journal = journal, .audit = true}};
    problem problem;
    if (!script_context(&config, &script->trial.context, &problem))
        script_fail(script, site, "%s", problem.text);
    else if (trial_prepare(&script->trial, &script->runner))
        begin_run(script);
    script_end_verb(script);
    return script;
}

ao_script *ao_script_at(ao_site site, ao_script *script) {
    script->site = site;
    return script;
}

/* One that a test framework has jumped out of, in the middle of a verb, has failed already. */
static void finish_if_need_be(ao_script *script) {
    if (script->has_finished || script->has_stopped || script->is_running) return;
    text_add(&script->report, "the test ended without finishing this script, so it was finished then: ");
    (ao_script_finish)(ao_script_at(script->opened, script));
}

void ao_script_close(ao_script *script) {
    if (!script) return;
    finish_if_need_be(script);
    script_forget(script);
    runner_free(&script->runner);
    trial_free(&script->trial);
    context_free(&script->inputs);
    free(script->runner.monitor.journal);
    vector_free(script->rules);
    vector_free(script->held);
    vector_free(script->fault_sites);
    vector_free(script->draws);
    vector_free(script->snapshots);
    arena_free(&script->arena);
    text_free(&script->report);
    free(script);
}
