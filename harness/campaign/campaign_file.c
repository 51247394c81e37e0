/* Saves and resumes a campaign. */
#include "campaign/campaign_file.h"

#include "base/file.h"
#include "campaign/triage.h"
#include "report/json.h"
#include "report/overview.h"
#include "schedule/order.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

void campaign_print_subject(text *out, const schedule *base) {
    text inputs = {0};
    order_print_header(out, &base->context);
    order_print_inputs(&inputs, &base->context);
    if (inputs.size) text_format(out, "# commands %016" PRIx64 "\n", hash_text(inputs.bytes, 0));
    text_free(&inputs);
}

bool campaign_file_parse(const json_t *saved, campaign_file *file, summary *summary, json_t *known,
                         problem *problem) {
    int64_t version = json_int_at(saved, "campaign"), shard = json_int_at(saved, "shard"),
            shards = json_int_at(saved, "shards");
    if (version > CAMPAIGN_VERSION)
        return problem_set(problem,
                           "it has campaign format %" PRId64 ", and this anyorder reads up to %d: upgrade it",
                           version, CAMPAIGN_VERSION);
    if (version < 1 || !*json_text_at(saved, "subject") || shard < 0 || shard > shards ||
        shards > MAX_SHARDS || (shards && !shard) ||
        !summary_from_state(summary, json_object_get(saved, "summary")))
        return problem_set(problem, "it is not the state of a campaign");
    text_add(&file->subject, json_text_at(saved, "subject"));
    file->shard = (unsigned)shard;
    file->shards = (unsigned)shards;
    file->is_merged = json_true_at(saved, "merged");
    size_t at;
    json_t *pin;
    json_array_foreach(json_object_get(saved, "known"), at, pin)
        if (json_is_object(pin)) json_append(known, json_incref(pin));
    return true;
}

bool campaign_file_read(const char *folder, campaign_file *file, summary *summary, json_t *known,
                        problem *problem) {
    text path = {0};
    text_format(&path, "%s/" CAMPAIGN_FILE, folder);
    json_t *saved = json_file_read(path.bytes, problem);
    bool valid = saved && (campaign_file_parse(saved, file, summary, known, problem) ||
                           problem_set(problem, "%s: %s", path.bytes, problem->text));
    json_decref(saved);
    text_free(&path);
    return valid;
}

bool campaign_file_lock(campaign_file *file, const char *folder, problem *problem) {
    if (!folder_make(folder, problem)) return false;
    file->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Some network file systems have no locks on folders, and then there is nothing to go by. */
    if (flock(file->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return problem_set(problem, "another campaign is running in %s; give this one its own --out", folder);
    folder_remove_leftovers(folder, SCRATCH_PREFIX);
    return true;
}

static bool is_same_campaign(const campaign_file *file, const campaign_file *saved, const char *folder,
                             problem *problem) {
    if (strcmp(text_string(&file->subject), text_string(&saved->subject)) != 0)
        return problem_set(problem,
                           "%s holds a campaign for another model, rules or options; give this one its own "
                           "--out. That one is for:\n%s",
                           folder, text_string(&saved->subject));
    if (file->shard == saved->shard && file->shards == saved->shards) return true;
    if (!saved->shards)
        return problem_set(problem, "%s holds a campaign that is not a shard; give this one its own --out",
                           folder);
    return problem_set(problem, "%s holds shard %u/%u; give this one its own --out", folder, saved->shard,
                       saved->shards);
}

static void add_known_counts(const ledger *ledger, const json_t *known) {
    size_t at, inner;
    json_t *earlier, *pin;
    json_array_foreach(known, at, earlier)
        json_array_foreach(ledger->pins, inner, pin)
            if (!strcmp(file_name(json_text_at(earlier, "file")), file_name(json_text_at(pin, "file"))))
                entry_count(pin, (uint64_t)json_int_at(earlier, "count"));
}

bool campaign_file_open(campaign_file *file, ledger *ledger, summary *summary, problem *problem) {
    text path = {0};
    text_format(&path, "%s/" CAMPAIGN_FILE, ledger->out);
    bool valid = campaign_file_lock(file, ledger->out, problem);
    if (valid && file_exists(path.bytes)) {
        campaign_file saved = {0};
        json_t *known = memory_checked(json_array());
        struct summary *earlier = memory_zeroed(sizeof *earlier);
        valid = campaign_file_read(ledger->out, &saved, earlier, known, problem) &&
                is_same_campaign(file, &saved, ledger->out, problem) &&
                ledger_read(ledger->findings, ledger->out, problem) && triage_again(ledger, true, problem);
        if (valid) summary_add(summary, earlier);
        if (valid) add_known_counts(ledger, known);
        free(earlier);
        json_decref(known);
        campaign_file_close(&saved);
    }
    text_free(&path);
    summary->failures = ledger_open_count(ledger);
    return valid && campaign_file_save(file, ledger, summary, problem);
}

static bool save_report(const ledger *ledger, const char *name, text *content, problem *problem) {
    text path = {0};
    text_format(&path, "%s/%s", ledger->out, name);
    bool saved = file_write(path.bytes, content->bytes, content->size, problem);
    text_free(&path);
    text_free(content);
    return saved;
}

bool campaign_file_save(const campaign_file *file, const ledger *ledger, const summary *summary,
                        problem *problem) {
    size_t at;
    const json_t *entry;
    json_array_foreach(ledger->findings, at, entry)
        if (!ledger_save(ledger, entry, problem)) return false;
    json_t *state = memory_checked(json_pack(
        "{s:i, s:o, s:i, s:i, s:b, s:o, s:O}", "campaign", CAMPAIGN_VERSION, "subject",
        json_text(text_string(&file->subject)), "shard", (int)file->shard, "shards", (int)file->shards,
        "merged", file->is_merged, "summary", summary_to_state(summary), "known", ledger->pins));
    text content = {0};
    text_add_json(&content, state, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(state);
    if (!save_report(ledger, CAMPAIGN_FILE, &content, problem)) return false;
    overview overview = {summary, ledger->findings, ledger->pins, ""};
    overview_print_page(&content, &overview);
    if (!save_report(ledger, "report.html", &content, problem)) return false;
    overview_print_markdown(&content, &overview);
    if (!save_report(ledger, "report.md", &content, problem)) return false;
    overview_print_json(&content, &overview);
    if (!save_report(ledger, "report.json", &content, problem)) return false;
    overview_print_junit(&content, &overview);
    return save_report(ledger, "junit.xml", &content, problem);
}

void campaign_file_close(campaign_file *file) {
    if (file->lock > 0) close(file->lock);
    text_free(&file->subject);
}
