/* Watches the engines of a search, and deals with what they report. */
#include "campaign/campaign.h"

#include "base/clock.h"
#include "campaign/findings.h"
#include "schedule/order.h"
#include "search/fuzzer.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { POLL_US = 2000, START_SECONDS = 60 };

typedef struct campaign {
    const campaign_config *config;
    summary *summary;
    problem *problem;
    VECTOR(job) jobs;
    text folder; /* of the engines' inputs */
    double start;
    bool is_over, is_broken;
} campaign;

static void gather(campaign *campaign) {
    summary *summary = campaign->summary;
    summary->progress = (progress){0};
    summary->tally.count = 0;
    FOR_EACH(job, campaign->jobs) {
        progress_add(&summary->progress, &job->station->progress);
        tally_add(&summary->tally, &job->station->tally);
        if (job->station->progress.cut_off)
            snprintf(summary->cut_off_message, sizeof summary->cut_off_message, "%.500s",
                     job->station->cut_off_message);
    }
    if (!campaign->is_over) summary->seconds = clock_seconds() - campaign->start;
}

static void end(campaign *campaign) {
    gather(campaign);
    campaign->is_over = true;
    FOR_EACH(job, campaign->jobs) job->station->stop = true;
    FOR_EACH(job, campaign->jobs) job_stop(job);
    gather(campaign);
}

static void give_up(campaign *campaign) {
    campaign->is_broken = true;
    end(campaign);
}

/* What failed among earlier runs and passes alone depends on something that outlives a run. */
static void blame_leftover_state(finding *finding, const suspect *suspect) {
    text message = {0};
    text_add(&message,
             "this schedule passes in a fresh process, but in the search, after other runs, it gave:\n  ");
    if (suspect->verdict.status == VERDICT_FAIL) print_headline(&message, &suspect->verdict);
    text_format(&message, "%s%s\n", suspect->verdict.status == VERDICT_FAIL ? ": " : "",
                suspect->verdict.status == VERDICT_PASS ? "the death of the process"
                                                        : suspect->verdict.message);
    text_add(&message, "Look for a global that is kept from run to run, a leak, the real clock, or memory "
                       "that was never set.");
    verdict_set_failure(&finding->result.verdict, FAILURE_NONDETERMINISTIC, "trace", (ao_site){0},
                        message.bytes);
    text_free(&message);
}

static void report_mistake(campaign *campaign, finding *finding, const suspect *suspect) {
    problem ignored;
    verdict_to_problem(&finding->result.verdict, campaign->problem);
    if (finding->result.schedule.faults.count &&
        finding_save(finding, campaign->config->program, campaign->config->out, suspect->bytes, suspect->size,
                     &ignored))
        problem_write(campaign->problem, "%s\nIt took faults to get there: %s", campaign->problem->text,
                      finding->replay.bytes);
    give_up(campaign);
}

static void report_failure(campaign *campaign, finding *finding, const suspect *suspect) {
    const campaign_config *config = campaign->config;
    end(campaign);
    finding->found_after = config->jobs > 1 ? campaign->summary->progress.runs : suspect->run;
    campaign->summary->failures++;
    bool saved =
        finding_save(finding, config->program, config->out, suspect->bytes, suspect->size, campaign->problem);
    if (saved) config->listener.shrinking(config->listener.user, finding);
    saved = saved && finding_shrink(finding, config->program, campaign->problem);
    config->listener.found(config->listener.user, finding);
    campaign->is_broken |= !saved;
}

/* Returns whether the search is over. */
static bool confirm(campaign *campaign, const job *job, const suspect *suspect, bool only_slow) {
    const campaign_config *config = campaign->config;
    finding finding = {0};
    request request = {.kind = REQUEST_RUN_BYTES,
                       .bytes = suspect->bytes,
                       .size = MIN(suspect->size, sizeof suspect->bytes)};
    gather(campaign);
    finding_examine(&finding, config->program, config->base, request, job->engine == ENGINE_RANDOM);
    verdict_status status = finding.result.verdict.status;
    if (status < VERDICT_FAIL && !only_slow) blame_leftover_state(&finding, suspect);
    if (status == VERDICT_ERROR)
        report_mistake(campaign, &finding, suspect);
    else if (finding.result.verdict.status == VERDICT_FAIL)
        report_failure(campaign, &finding, suspect);
    finding_free(&finding);
    return campaign->is_over;
}

static void report_dead_engine(campaign *campaign, job *job) {
    job_stop(job);
    const char *words =
        *job->station->fatal_message ? job->station->fatal_message : text_string(&job->child.tail);
    size_t size = strlen(words);
    problem_write(campaign->problem, "the engine %s stopped by itself:\n%s", engine_names[job->engine],
                  words + size - MIN(size, 1500));
    give_up(campaign);
}

static void restart(campaign *campaign, job *job) {
    if (!job_start(job, campaign->config->program, campaign->folder.bytes, campaign->problem))
        give_up(campaign);
}

/* A run that outlasts the patience may be a hang, or only long. */
static void deal_with_silence(campaign *campaign, job *job) {
    suspect suspect = job->station->current;
    job_stop(job);
    if (confirm(campaign, job, &suspect, true)) return;
    job->patience_seconds *= 2;
    restart(campaign, job);
}

static void watch_job(campaign *campaign, job *job, double elapsed_seconds) {
    station *station = job->station;
    child_drain(&job->child);
    bool has_ended = child_has_ended(&job->child);
    job->silent_seconds = station->progress.runs == job->last_run ? job->silent_seconds + elapsed_seconds : 0;
    job->last_run = station->progress.runs;
    if (station->taken != station->posted) {
        suspect suspect = station->mailbox[station->taken % MAILBOX_SIZE];
        station->taken++;
        confirm(campaign, job, &suspect, false);
    } else if (station->done) {
        return;
    } else if (has_ended && station->running && !*station->fatal_message) {
        confirm(campaign, job, &station->current, false);
    } else if (has_ended || (!station->running && job->silent_seconds > START_SECONDS)) {
        report_dead_engine(campaign, job);
    } else if (station->running && job->silent_seconds > job->patience_seconds) {
        deal_with_silence(campaign, job);
    }
}

static bool has_work_left(const campaign *campaign) {
    FOR_EACH(job, campaign->jobs)
        if (!job->station->done || job->station->taken != job->station->posted) return true;
    return false;
}

static bool is_out_of_time(const campaign *campaign) {
    return interrupted ||
           (campaign->config->seconds && clock_seconds() - campaign->start >= campaign->config->seconds);
}

/* The budget may end just as an engine reports, dies, or sits in a run that never returns. */
static void take_last_reports(campaign *campaign) {
    campaign->summary->was_interrupted = interrupted;
    end(campaign);
    FOR_EACH(job, campaign->jobs) {
        station *station = job->station;
        if (campaign->summary->failures || campaign->is_broken) return;
        if (station->taken != station->posted)
            confirm(campaign, job, &station->mailbox[station->taken++ % MAILBOX_SIZE], false);
        else if (station->running)
            confirm(campaign, job, &station->current, true);
    }
}

static void supervise(campaign *campaign) {
    const campaign_listener *listener = &campaign->config->listener;
    for (double then = clock_seconds(), told = then; !campaign->is_over;) {
        if (is_out_of_time(campaign) || !has_work_left(campaign)) {
            take_last_reports(campaign);
            return;
        }
        usleep(POLL_US);
        double now = clock_seconds();
        /* Time is added in small steps, so that a stopped or suspended machine is not taken for a hang. */
        for (size_t at = 0; at < campaign->jobs.count && !campaign->is_over; at++)
            watch_job(campaign, &campaign->jobs.items[at], MIN(now - then, 0.05));
        then = now;
        if (campaign->is_over || now - told < 0.1) continue;
        told = now;
        gather(campaign);
        listener->progress(listener->user, campaign->summary);
    }
}

static void add_jobs(campaign *campaign) {
    const campaign_config *config = campaign->config;
    text base = {0};
    order_print(&base, config->base);
    for (unsigned number = 0; number < config->jobs; number++) {
        job job = {.engine = config->engine,
                   .number = number,
                   .page = page_create(station_size(&base)),
                   .patience_seconds = config->program->timeout_seconds};
        job.station = job.page.bytes;
        station_fill(job.station, &base);
        job.station->seed = hash_pair(config->seed, number);
        job.station->strategy = config->strategy;
        if (config->runs) job.station->max_runs = (config->runs + number) / config->jobs;
        vector_push(campaign->jobs, job);
    }
    text_free(&base);
}

bool campaign_run(const campaign_config *config, summary *summary, problem *problem) {
    campaign campaign = {.config = config, .summary = summary, .problem = problem};
    summary->model = config->program->model;
    summary->engine = engine_names[config->engine];
    summary->seed = config->seed;
    summary->all_scenarios = !config->base->context.scenario && !config->base->context.own_commands;
    text_format(&campaign.folder, "%s/.search-%d", config->out, getpid());
    /* An unusable folder is better heard of now than after a finding. */
    bool had_folder = folder_exists(config->out), ready = folder_make(campaign.folder.bytes, problem);
    if (ready) add_jobs(&campaign);
    campaign.start = clock_seconds();
    for (size_t at = 0; at < campaign.jobs.count && !campaign.is_over; at++)
        restart(&campaign, &campaign.jobs.items[at]);
    if (ready) supervise(&campaign);
    FOR_EACH(job, campaign.jobs) {
        child_free(&job->child);
        page_free(&job->page);
    }
    folder_remove(campaign.folder.bytes);
    if (!had_folder) rmdir(config->out);
    vector_free(campaign.jobs);
    text_free(&campaign.folder);
    return ready && !campaign.is_broken;
}
