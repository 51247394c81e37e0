/* Follows up what the engines report. Shrinking is slow next to failing, so failures that look like known
 * ones are only sampled, in a bounded share of the time. */
#include "base/clock.h"
#include "campaign/supervisor.h"

#include <string.h>

/* AFL++ does not say why a target died, so a few deaths that do not repeat are taken for kills from outside.
 */
enum { TOLERATED_DEATHS = 20 };
#define SAMPLING_SHARE 0.15
/* A pin turns failures green, so this many of those that look like it are followed up whatever it costs. */
enum { LEAST_SAMPLES_OF_PIN = 24 };

typedef enum urgency { NO_NEWS, SAMPLED_BEFORE, NEW_FAULTS, NEW_PLACE } urgency;

static void give_up(campaign *campaign) {
    campaign->is_broken = true;
    campaign_end(campaign);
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
        finding_save(finding, campaign->program, campaign->config->findings->out, suspect->bytes,
                     suspect->size, &ignored))
        problem_write(campaign->problem, "%s\nIt took faults to get there: %s", campaign->problem->text,
                      finding->replay.bytes);
    give_up(campaign);
}

static entry *report_failure(campaign *campaign, finding *finding, const suspect *suspect) {
    const campaign_config *config = campaign->config;
    if (!config->keeps_going && !config->findings->pins.count) campaign_end(campaign);
    finding->found_after =
        config->jobs > 1 ? campaign->summary->progress.runs : campaign->before->progress.runs + suspect->run;
    triage triage = {config->findings, config->listener.triage, suspect->bytes, suspect->size, NULL};
    if (!triage_failure(&triage, finding, campaign->problem)) give_up(campaign);
    bool has_news = finding_list_open_count(config->findings) > campaign->open_before;
    if ((has_news && !config->keeps_going) || config->findings->found.count >= MAX_FINDINGS)
        campaign_end(campaign);
    return triage.entry;
}

entry *suspects_confirm(campaign *campaign, const suspect *suspect, bool also_optimized, bool may_pass) {
    finding finding = {0};
    entry *entry = NULL;
    request request = {.kind = REQUEST_RUN_BYTES,
                       .bytes = suspect->bytes,
                       .size = MIN(suspect->size, sizeof suspect->bytes)};
    campaign_gather(campaign);
    finding_examine(&finding, campaign->program, campaign->config->base, request, also_optimized);
    if (suspect->verdict.error == ERROR_OWN) finding.result.verdict = suspect->verdict;
    if (finding.result.verdict.status < VERDICT_FAIL && !may_pass) blame_leftover_state(&finding, suspect);
    if (finding.result.verdict.status == VERDICT_ERROR) report_mistake(campaign, &finding, suspect);
    if (finding.result.verdict.status == VERDICT_FAIL) entry = report_failure(campaign, &finding, suspect);
    finding_free(&finding);
    return entry;
}

static urgency urgency_of(const campaign *campaign, const suspect_group *group, bool at_end) {
    const finding_list *list = campaign->config->findings;
    if (!group->has_sample) return NO_NEWS;
    const entry *at_place = table_get(&list->by_place, hash_mix(group->place));
    if (!at_place) return NEW_PLACE;
    if (at_end && (interrupted || at_place->state == ENTRY_OPEN)) return NO_NEWS;
    if (!table_get(&list->by_signature, group->signature)) return NEW_FAULTS;
    if (at_place->state == ENTRY_PINNED && at_place->examined < LEAST_SAMPLES_OF_PIN) return SAMPLED_BEFORE;
    bool has_time = campaign->triage_seconds < SAMPLING_SHARE * (clock_seconds() - campaign->start);
    return has_time && !at_end ? SAMPLED_BEFORE : NO_NEWS;
}

static void take(campaign *campaign, job *job, suspect_group *group, bool is_sample) {
    finding_list *list = campaign->config->findings;
    suspect suspect = group->sample;
    uint64_t place = group->place, signature = group->signature;
    bool is_death = suspect.verdict.status == VERDICT_PASS && !suspect.was_silent;
    bool may_be_kill =
        is_death && (suspect.was_killed || (job->engine == ENGINE_AFL && campaign->config->keeps_going &&
                                            job->unexplained_deaths < TOLERATED_DEATHS));
    double start = clock_seconds();
    suspects_count(campaign);
    entry *entry =
        suspects_confirm(campaign, &suspect, job->engine == ENGINE_RANDOM, suspect.was_silent || may_be_kill);
    if (is_sample) campaign->triage_seconds += clock_seconds() - start;
    if (entry)
        *table_place(&list->by_signature, signature) = *table_place(&list->by_place, hash_mix(place)) = entry;
    if (entry && entry->state == ENTRY_PINNED) entry->examined++;
    if (!entry) job->counted[group - job->shared->groups] = group->count;
    job->unexplained_deaths += !entry && is_death;
    /* A run that outlasts the patience may be a hang, or only long. Once hangs are known, waiting for each is
     * waste. */
    if (suspect.was_silent)
        job->patience_seconds = entry ? campaign->program->timeout_seconds / 10 : job->patience_seconds * 2;
    group->has_sample = false;
}

bool suspects_take_one(campaign *campaign, bool at_end) {
    size_t slots = campaign->jobs.count * MAX_SUSPECT_GROUPS, best = 0;
    urgency most = NO_NEWS;
    for (size_t step = 1; step <= slots; step++) {
        size_t slot = (campaign->turn + step) % slots;
        const engine_page *shared = campaign->jobs.items[slot / MAX_SUSPECT_GROUPS].shared;
        if (slot % MAX_SUSPECT_GROUPS >= shared->group_count) continue;
        urgency urgency = urgency_of(campaign, &shared->groups[slot % MAX_SUSPECT_GROUPS], at_end);
        if (urgency > most) most = urgency, best = slot;
    }
    if (most == NO_NEWS) return false;
    job *job = &campaign->jobs.items[best / MAX_SUSPECT_GROUPS];
    campaign->turn = best;
    take(campaign, job, &job->shared->groups[best % MAX_SUSPECT_GROUPS], most == SAMPLED_BEFORE);
    return true;
}

void suspects_count(campaign *campaign) {
    const finding_list *list = campaign->config->findings;
    FOR_EACH(job, campaign->jobs)
        for (size_t at = 0; at < MIN(job->shared->group_count, MAX_SUSPECT_GROUPS); at++) {
            const suspect_group *group = &job->shared->groups[at];
            entry *entry = table_get(&list->by_signature, group->signature);
            if (!entry && campaign->is_over) entry = table_get(&list->by_place, hash_mix(group->place));
            uint64_t count = group->count;
            if (!entry) continue;
            entry->count += count - job->counted[at];
            job->counted[at] = count;
        }
}
