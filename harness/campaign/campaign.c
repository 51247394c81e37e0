/* Keeps the engines of a search going, and their folder of inputs small. */
#include "base/clock.h"
#include "campaign/campaign_file.h"
#include "campaign/inputs.h"
#include "campaign/supervisor.h"
#include "schedule/order.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_US = 2000, QUEUE_POLL_US = 100, START_SECONDS = 60, LEAST_SEARCH_SECONDS = 1 };
/* A run that is stopped is taken for one that might never end if it has lasted this long, and this many times
 * as long as the others. */
#define LONG_RUN_SECONDS 0.5
enum { LONG_RUN_FACTOR = 10 };
/* An epoch ends with the inputs pruned and every engine started afresh from them, which bounds disk and
 * memory, and is when AFL++ learns what the others found. Each is twice as long as the last, up to the
 * longest. */
enum { FIRST_EPOCH_SECONDS = 60, LONGEST_EPOCH_SECONDS = 600, LONGEST_SAVE_SECONDS = 30 };

double seconds_left(double seconds, double start) {
    return MAX(MIN(seconds / 2, LEAST_SEARCH_SECONDS), start + seconds - clock_seconds());
}

double campaign_deadline(const campaign *campaign) {
    return campaign->config->seconds ? campaign->budget_start + campaign->config->seconds : INFINITY;
}

void campaign_gather(campaign *campaign) {
    summary *summary = campaign->summary;
    const struct summary *before = campaign->before;
    summary->progress = before->progress;
    summary->tally.count = 0;
    tally_add(&summary->tally, &before->tally);
    FOR_EACH(job, campaign->jobs) {
        const engine_page *shared = job->shared;
        progress_add(&summary->progress, &shared->progress);
        tally_add(&summary->tally, &shared->tally);
        summary_note_features(summary, shared->features);
        summary->reference_was_cut_off |= shared->reference_was_cut_off;
        if (*shared->cut_off_message && (shared->reference_was_cut_off || !summary->reference_was_cut_off))
            snprintf(summary->cut_off_message, sizeof summary->cut_off_message, "%.500s",
                     shared->cut_off_message);
    }
    summary->failures = finding_list_open_count(campaign->config->findings);
    if (!campaign->is_over) summary->seconds = before->seconds + clock_seconds() - campaign->start;
}

void campaign_count_cut_off(campaign *campaign, const char *why) {
    summary *summary = campaign->summary;
    campaign->before->progress.cut_off++;
    if (!*summary->cut_off_message)
        snprintf(summary->cut_off_message, sizeof summary->cut_off_message, "%.500s", why);
}

static void require(campaign *campaign, bool succeeded) {
    campaign->is_broken |= !succeeded;
    if (!succeeded) campaign_end(campaign);
}

static void share_inputs(campaign *campaign) {
    FOR_EACH(job, campaign->jobs) {
        text queue = {0};
        job_print_own_inputs(&queue, job, campaign->scratch.bytes);
        if (queue.size && campaign->config->keeps_going && !campaign->is_broken)
            campaign->is_broken =
                !inputs_copy(campaign->inputs.bytes, queue.bytes, &job->shared_inputs, campaign->problem);
        text_free(&queue);
    }
}

static void stop_jobs(campaign *campaign) {
    FOR_EACH(job, campaign->jobs) job->shared->stop = true;
    FOR_EACH(job, campaign->jobs) {
        job->last_pulse = job->shared->pulse;
        job_stop(job);
    }
    share_inputs(campaign);
}

void campaign_end(campaign *campaign) {
    if (campaign->is_over) return;
    campaign_gather(campaign);
    campaign->is_over = true;
    stop_jobs(campaign);
    campaign_gather(campaign);
}

void campaign_start_job(campaign *campaign, job *job) {
    if (!campaign->is_over && !job->is_waiting)
        require(campaign, job_start(job, campaign->program, campaign->inputs.bytes, campaign->scratch.bytes,
                                    campaign->problem));
}

/* An input that does not pass is followed up and then removed, as one that kills an engine would do so at
 * each of its starts. Returns how many the time did not reach. */
static size_t go_through_inputs(campaign *campaign) {
    survey survey = {.deadline = campaign_deadline(campaign)};
    require(campaign, folder_list(campaign->inputs.bytes, "", &survey.paths, campaign->problem) &&
                          survey_read(&survey, campaign->problem) &&
                          survey_run(&survey, campaign->program, campaign->config->base, campaign->problem));
    if (!campaign->is_over)
        require(campaign, inputs_remove_unneeded(&survey, &(size_t){0}, campaign->problem));
    FOR_EACH(input, survey.inputs) {
        if (input->status == VERDICT_PASS || campaign->is_over || interrupted) continue;
        suspect suspect = {.size = input->bytes.size, .was_silent = input->status == VERDICT_INCONCLUSIVE};
        memcpy(suspect.bytes, text_string(&input->bytes), suspect.size);
        uint64_t unexplained = campaign->summary->unexplained;
        entry *entry = suspects_confirm(campaign, &suspect, false, true);
        bool is_counted = campaign->summary->unexplained != unexplained;
        campaign->summary->unexplained += !entry && !is_counted && input->status == VERDICT_FAIL;
        if (!campaign->is_broken) unlink(input->path);
    }
    size_t not_run = survey.inputs.count - survey.run_count;
    survey_free(&survey);
    return not_run;
}

static bool is_overlong(const campaign *campaign, const job *job) {
    double others_seconds = clock_seconds() - campaign->start - job->run_seconds;
    return job->run_seconds >= LONG_RUN_SECONDS &&
           job->run_seconds * (double)(job->shared->progress.runs - 1) >= LONG_RUN_FACTOR * others_seconds;
}

static void post_silence(const campaign *campaign, job *job) {
    job->shared->current.is_overlong = is_overlong(campaign, job);
    engine_page_post_silence(job->shared);
}

/* The run that an engine was stopped in. If the model was no longer being called, it may be a hang. */
static void account_for_stopped_run(campaign *campaign, job *job) {
    engine_page *shared = job->shared;
    if (!shared->running) return;
    if (shared->pulse == job->last_pulse) {
        post_silence(campaign, job);
        return;
    }
    shared->running = false;
    campaign->summary->unfinished++;
    if (!is_overlong(campaign, job)) return;
    problem why;
    problem_write(&why,
                  "the run was still going after %.1fs; if it never goes idle, set settle_us in the contract",
                  job->run_seconds);
    campaign_count_cut_off(campaign, why.text);
}

static void begin_first_epoch(campaign *campaign) {
    double seconds = campaign->config->seconds;
    size_t not_run = go_through_inputs(campaign);
    campaign->summary->inputs_not_run = interrupted ? 0 : not_run;
    campaign->budget_start = clock_seconds() + seconds_left(seconds, campaign->start) - seconds;
    if (not_run) campaign_end(campaign);
    FOR_EACH(job, campaign->jobs) campaign_start_job(campaign, job);
}

static void begin_epoch(campaign *campaign) {
    stop_jobs(campaign);
    FOR_EACH(job, campaign->jobs) account_for_stopped_run(campaign, job);
    go_through_inputs(campaign);
    FOR_EACH(job, campaign->jobs) {
        job->unexplained_deaths = 0;
        campaign_start_job(campaign, job);
    }
}

static void report_dead_engine(campaign *campaign, job *job) {
    const char *words =
        *job->shared->fatal_message ? job->shared->fatal_message : text_string(&job->child.tail);
    size_t size = strlen(words);
    problem_write(campaign->problem, "the engine %s stopped by itself:\n%s", engine_names[job->engine],
                  words + size - MIN(size, 1500));
    require(campaign, false);
}

/* An engine that ends before its first run would do so again, unless something else killed it. */
static void replace(campaign *campaign, job *job, bool has_ended) {
    engine_page *shared = job->shared;
    job_stop(job);
    int signal_number = has_ended && WIFSIGNALED(job->child.status) ? WTERMSIG(job->child.status) : 0;
    bool was_killed = signal_number == SIGKILL || signal_number == SIGTERM;
    bool has_worked = shared->progress.runs > job->first_run && shared->keeps_going;
    if (*shared->fatal_message || (!shared->running && !has_worked && !was_killed)) {
        report_dead_engine(campaign, job);
        return;
    }
    campaign->summary->replaced += shared->keeps_going || was_killed;
    shared->current.was_killed = shared->running && (was_killed || job->engine == ENGINE_AFL);
    if (shared->running && has_ended) engine_page_post(shared, 0);
    if (shared->running) post_silence(campaign, job);
    while (!shared->keeps_going && !campaign->is_over && suspects_take_one(campaign, false)) continue;
    campaign_start_job(campaign, job);
}

static void watch_job(campaign *campaign, job *job, double elapsed_seconds) {
    engine_page *shared = job->shared;
    if (!job->child.pid) return;
    child_drain(&job->child);
    bool has_ended = child_has_ended(&job->child);
    bool is_same_run = shared->progress.runs == job->last_run;
    job->run_seconds = is_same_run && shared->running ? job->run_seconds + elapsed_seconds : 0;
    job->silent_seconds = is_same_run && shared->pulse == job->last_pulse && !job->is_waiting
                              ? job->silent_seconds + elapsed_seconds
                              : 0;
    job->last_run = shared->progress.runs;
    job->last_pulse = shared->pulse;
    if (job->run_seconds > LONG_RUN_SECONDS) shared->has_long_runs = true;
    turns_watch(campaign, job, elapsed_seconds);
    if (campaign->config->waits_for_engine && !job->last_run) campaign->budget_start = clock_seconds();
    if (!shared->done &&
        (has_ended || job->silent_seconds > (shared->running ? job->patience_seconds : START_SECONDS)))
        replace(campaign, job, has_ended);
}

static bool has_work_left(const campaign *campaign) {
    if (interrupted || clock_seconds() >= campaign_deadline(campaign)) return false;
    FOR_EACH(job, campaign->jobs)
        if (!job->is_waiting && !job->shared->done) return true;
    return false;
}

/* The budget may end just as an engine reports, dies, or sits in a run that never returns. */
static void take_last_reports(campaign *campaign) {
    summary *summary = campaign->summary;
    bool was_over = campaign->is_over;
    campaign_end(campaign);
    if (!was_over)
        FOR_EACH(job, campaign->jobs) account_for_stopped_run(campaign, job);
    suspects_take_queued(campaign);
    while (suspects_are_wanted(campaign) && suspects_take_one(campaign, true)) continue;
    bool has_time = !interrupted && clock_seconds() < campaign_deadline(campaign);
    if (has_time && suspects_are_wanted(campaign) && turns_resume_for_doubt(campaign)) return;
    suspects_take_doubts(campaign);
    if (!suspects_are_wanted(campaign)) return;
    summary->unexplained += suspects_count(campaign);
    /* For a search that stops at a failure, it is the time until then. */
    summary->seconds = campaign->before->seconds + clock_seconds() - campaign->start;
}

static void save(campaign *campaign) {
    const campaign_config *config = campaign->config;
    suspects_count(campaign);
    campaign_gather(campaign);
    if (!config->file || campaign->is_broken) return;
    require(campaign,
            campaign_file_save(config->file, config->findings, campaign->summary, campaign->problem));
}

static void watch(campaign *campaign) {
    const campaign_config *config = campaign->config;
    double then = clock_seconds(), told = then, saved = then, epoch = then,
           epoch_seconds = FIRST_EPOCH_SECONDS;
    while (!campaign->is_over && !campaign->is_broken && has_work_left(campaign)) {
        bool was_busy = suspects_take_queued(campaign);
        if (!(suspects_are_wanted(campaign) && suspects_take_one(campaign, false)) && !was_busy)
            usleep(config->findings->known.count ? QUEUE_POLL_US : POLL_US);
        double now = clock_seconds();
        /* Time is added in small steps, so that a stopped or suspended machine is not taken for a hang. */
        for (size_t at = 0; at < campaign->jobs.count && !campaign->is_over; at++)
            watch_job(campaign, &campaign->jobs.items[at], MIN(now - then, 0.05));
        suspects_take_doubts(campaign);
        then = now;
        if (campaign->is_over || now - told < 0.1) continue;
        told = now;
        campaign_gather(campaign);
        config->listener.progress(config->listener.triage.user, campaign->summary);
        if (now - saved > MIN(0.5 + (now - campaign->start) / 10, LONGEST_SAVE_SECONDS)) {
            saved = now;
            share_inputs(campaign);
            save(campaign);
        }
        if (!config->keeps_going || now - epoch < epoch_seconds) continue;
        begin_epoch(campaign);
        epoch = now;
        epoch_seconds = MIN(2 * epoch_seconds, LONGEST_EPOCH_SECONDS);
    }
}

static void supervise(campaign *campaign) {
    do {
        watch(campaign);
        take_last_reports(campaign);
    } while (!campaign->is_over);
    campaign->summary->is_under_way = campaign->is_broken;
    campaign->summary->was_interrupted |= interrupted;
    save(campaign);
}

static job *add_job(campaign *campaign, engine_kind engine, unsigned number, const text *base) {
    const campaign_config *config = campaign->config;
    job job = {.engine = engine,
               .number = number,
               .page = page_create(engine_page_size(base)),
               .patience_seconds = campaign->program->timeout_seconds};
    job.shared = job.page.bytes;
    engine_page_fill(job.shared, base);
    /* Shards, and searches that go on from earlier ones, must not repeat each other's runs. */
    uint64_t offset =
        campaign->before->progress.runs + ((uint64_t)(config->file ? config->file->shard : 0) << 48);
    job.shared->seed = hash_pair(config->seed, number) + hash_mix(offset);
    job.shared->strategy = config->strategy;
    job.shared->explores = engine == ENGINE_MIXED;
    job.shared->keeps_going = config->keeps_going || config->findings->known.count;
    job.shared->keeps_workload = config->findings->keeps_workload;
    FOR_EACH(pin, config->findings->known)
        job.shared->queued_failures |= failure_bit((*pin)->cause.kind, name_text((*pin)->cause.property));
    if (config->runs) job.shared->max_runs = (config->runs + number) / config->jobs;
    vector_push(campaign->jobs, job);
    return &campaign->jobs.items[campaign->jobs.count - 1];
}

static void add_jobs(campaign *campaign) {
    const campaign_config *config = campaign->config;
    const program *program = campaign->program;
    text base = {0};
    order_print(&base, config->base);
    vector_reserve(campaign->jobs, 2 * (size_t)config->jobs); /* partners point at each other */
    engine_kind engine = ENGINE_KINDS - 1;
    for (unsigned number = 0; number < config->jobs; number++) {
        do engine = (engine + 1) % ENGINE_KINDS;
        while (!(config->engines >> engine & 1));
        job *job = add_job(campaign, engine, number, &base);
        if (engine == ENGINE_MIXED && (program->libfuzzer || program->sanitized != program->optimized))
            turns_pair(
                campaign, job,
                add_job(campaign, program->libfuzzer ? ENGINE_LIBFUZZER : ENGINE_RANDOM, number, &base));
    }
    text_free(&base);
}

bool campaign_run(const campaign_config *config, summary *summary, problem *problem) {
    const finding_list *list = config->findings;
    campaign campaign = {.config = config,
                         .program = list->program,
                         .summary = summary,
                         .problem = problem,
                         .before = memcpy(memory_zeroed(sizeof *summary), summary, sizeof *summary),
                         .open_before = finding_list_open_count(list),
                         .start = clock_seconds(),
                         .budget_start = clock_seconds()};
    text_format(&campaign.scratch, "%s%s/" SCRATCH_PREFIX "%d", *list->out == '-' ? "./" : "", list->out,
                getpid());
    text_format(&campaign.inputs, "%s%s/" INPUTS_FOLDER, config->file && *list->out == '-' ? "./" : "",
                config->file ? list->out : campaign.scratch.bytes);
    /* An unusable folder is better heard of now than after a finding. */
    bool had_folder = folder_exists(list->out);
    require(&campaign, out_folder_make(list->out, problem) && folder_make(campaign.scratch.bytes, problem) &&
                           folder_make(campaign.inputs.bytes, problem) &&
                           (!config->corpus ||
                            inputs_copy(campaign.inputs.bytes, config->corpus, &(size_t){0}, problem)));
    if (!campaign.is_over) {
        add_jobs(&campaign);
        begin_first_epoch(&campaign);
        supervise(&campaign);
    }
    FOR_EACH(job, campaign.jobs) {
        free(job->doubt);
        child_free(&job->child);
        page_free(&job->page);
    }
    folder_remove(campaign.scratch.bytes);
    if (!had_folder) rmdir(list->out);
    vector_free(campaign.jobs);
    text_free(&campaign.scratch);
    text_free(&campaign.inputs);
    free(campaign.before);
    return !campaign.is_broken;
}
