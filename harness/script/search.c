/* A short search as one assertion. */
#include "base/file.h"
#include "campaign/campaign.h"
#include "report/terminal.h"
#include "schedule/order.h"
#include "script/script.h"
#include "sim/interpreter.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void ignore_progress(void *user, const summary *summary) {
    (void)user, (void)summary;
}

static void ignore_finding(void *user, const finding *finding) {
    (void)user, (void)finding;
}

/* Its folder is about to go, so the schedule itself is in the report. */
static void describe_finding(void *report, const finding *found) {
    finding *finding = memory_zeroed(sizeof *finding);
    *finding = *found;
    finding->file = finding->page = finding->replay = (text){0};
    text_add(report, "the search found a failure\n");
    print_finding(report, finding, false);
    text_add(report, "   As an .order file:\n\n");
    order_print(report, &finding->result.schedule);
    free(finding);
}

static void search(const ao_model *model, const schedule *base, uint64_t runs, text *report) {
    text folder = {0};
    text_format(&folder, "%s/anyorder-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    program program = {.model = model, .called = model->name, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    finding_list list = {.program = &program, .out = mkdtemp(folder.bytes)};
    campaign_config config = {.findings = &list,
                              .base = base,
                              .engines = 1U << ENGINE_RANDOM,
                              .jobs = 1,
                              .seed = 1,
                              .runs = MAX(runs, 1),
                              .listener = {{ignore_finding, describe_finding, report}, ignore_progress}};
    summary *summary = memory_zeroed(sizeof *summary);
    problem problem;
    summary_begin(summary, model);
    if (!list.out) problem_write(&problem, "cannot make the folder %s: %s", folder.bytes, strerror(errno));
    if (!list.out || !campaign_run(&config, summary, &problem))
        text_format(report, "%s\n", problem.text);
    else if (!summary->failures)
        summary_doubts(report, summary);
    if (list.out) folder_remove(list.out);
    finding_list_free(&list);
    free(summary);
    text_free(&folder);
}

bool ao_expect_no_failure_at(ao_site site, uint64_t runs, ao_script_config config) {
    static text report; /* `on_failure` need not return */
    schedule base = {0};
    problem problem;
    problem_write(&problem, "%s",
                  in_models_words("a search uses the model's own horizon: leave .horizon_us out"));
    text_free(&report);
    if (!config.horizon_us && script_context(&config, &base.context, &problem))
        search(config.model, &base, runs, &report);
    else
        text_format(&report, "%s\n", problem.text);
    schedule_free(&base);
    if (report.size) report_failure_to(&config, site, report.bytes);
    return !report.size;
}
