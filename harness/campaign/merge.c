/* Joins the folders of a campaign's shards into one. */
#include "campaign/merge.h"

#include "campaign/cause.h"
#include "campaign/inputs.h"
#include "campaign/triage.h"
#include "report/json.h"

#include <stdio.h>
#include <string.h>

typedef struct part {
    const char *folder;
    char *real_path;
    campaign_file file;
    summary *summary;
    json_t *findings, *known;
} part;
typedef VECTOR(part) parts;

static bool read_part(part *part, problem *problem) {
    part->summary = memory_zeroed(sizeof(summary));
    part->findings = memory_checked(json_array());
    part->known = memory_checked(json_array());
    if (!campaign_file_read(part->folder, &part->file, part->summary, part->known, problem))
        return problem_set(problem,
                           "%s is not the folder of a campaign, as fuzz --keep-going or --shard makes: %s",
                           part->folder, problem->text);
    part->real_path = memory_checked(realpath(part->folder, NULL));
    return ledger_read(part->findings, part->folder, problem);
}

static int by_shard(const void *first, const void *second) {
    const part *a = first, *b = second;
    return a->file.shard != b->file.shard ? (int)a->file.shard - (int)b->file.shard
                                          : strcmp(a->real_path, b->real_path);
}

static bool belong_together(const parts *all, const program *program, const char *out, problem *problem) {
    char *target = realpath(out, NULL);
    bool valid = true;
    FOR_EACH(part, *all) {
        const struct part *first = all->items, *last = part == first ? NULL : part - 1;
        if (target && !strcmp(target, part->real_path))
            valid = problem_set(problem, "%s is one of the folders to merge; give another --out", out);
        else if (strcmp(part->summary->model_name, program->model->name) != 0)
            valid = problem_set(problem, "%s is for the model \"%s\", and this is \"%s\"", part->folder,
                                part->summary->model_name, program->model->name);
        else if (strcmp(part->file.subject.bytes, first->file.subject.bytes) != 0 ||
                 part->file.shards != first->file.shards)
            valid = problem_set(
                problem,
                "%s and %s are not of one campaign: their rules, options or numbers of shards differ",
                first->folder, part->folder);
        else if (last && (!strcmp(last->real_path, part->real_path) ||
                          (part->file.shard && part->file.shard == last->file.shard)))
            valid = problem_set(problem, "%s and %s are the same shard", last->folder, part->folder);
    }
    free(target);
    return valid;
}

static void name_missing(const parts *all, summary *summary) {
    text names = {0};
    const part *next = all->items;
    for (unsigned shard = 1, shards = next->file.shards; shard <= shards; shard++) {
        if (next < all->items + all->count && next->file.shard == shard)
            next++;
        else
            text_format(&names, "%s%u/%u", names.size ? ", " : "", shard, shards);
    }
    if (names.size) snprintf(summary->missing, sizeof summary->missing, "%.500s", names.bytes);
    text_free(&names);
}

static json_t *find_alike(const json_t *entries, const json_t *entry) {
    size_t at;
    json_t *other;
    json_array_foreach(entries, at, other) {
        const json_t *a = json_object_get(entry, "cause"), *b = json_object_get(other, "cause");
        bool is_vague = !json_true_at(entry, "shrunk") || !json_true_at(other, "shrunk");
        if (cause_has_same(a, b, "place") && (is_vague || cause_has_same(a, b, "classes")) &&
            json_true_at(entry, "pinned") == json_true_at(other, "pinned"))
            return other;
    }
    return NULL;
}

static void add_entry(json_t *entries, json_t *known, json_t *entry) {
    if (!known) {
        json_append(entries, json_incref(entry));
        return;
    }
    int64_t count = json_int_at(known, "count");
    if (entry_is_open(entry) != entry_is_open(known) ? entry_is_open(entry)
                                                     : entry_is_shorter(entry, known)) {
        if (json_object_clear(known) || json_object_update(known, entry)) fatal("out of memory");
        entry_count(known, (uint64_t)count);
    } else {
        entry_count(known, (uint64_t)json_int_at(entry, "count"));
    }
}

/* Into the folder that an earlier merge gave the same cause, or else a new one. */
static bool copy_finding(const ledger *ledger, json_t *entry, const json_t *earlier, problem *problem) {
    static const char *const names[] = {"found.order", "shrunk.order", "input", "report.txt", "trace.html"};
    const char *file = json_text_at(entry, "file"),
               *reused = json_text_at(find_alike(earlier, entry), "file");
    text folder = {0}, path = {0}, content = {0};
    text_add_bytes(&folder, reused, (size_t)(file_name(reused) - reused));
    bool copied = folder.size || finding_make_folder(&folder, ledger->out, json_text_at(entry, "kind"),
                                                     json_text_at(entry, "property"), problem);
    for (size_t at = 0; copied && at < COUNT_OF(names); at++) {
        text_cut(&path, 0);
        text_format(&path, "%.*s%s", (int)(file_name(file) - file), file, names[at]);
        if (!file_exists(path.bytes)) continue;
        copied = file_read(path.bytes, &content, problem);
        text_cut(&path, 0);
        text_format(&path, "%s%s", folder.bytes, names[at]);
        copied = copied && file_write(path.bytes, content.bytes, content.size, problem);
    }
    text_add(&folder, file_name(file));
    json_put(entry, "file", json_text(folder.bytes));
    text_free(&folder);
    text_free(&path);
    text_free(&content);
    return copied;
}

static bool add_part(const part *part, ledger *ledger, summary *summary, problem *problem) {
    size_t at;
    json_t *entry;
    summary_add(summary, part->summary);
    json_array_foreach(part->findings, at, entry)
        add_entry(ledger->findings, find_alike(ledger->findings, entry), entry);
    json_array_foreach(part->known, at, entry)
        add_entry(ledger->pins, ledger_find(ledger->pins, json_object_get(entry, "cause"), "shape"), entry);
    text from = {0}, to = {0};
    text_format(&from, "%s/" INPUTS_FOLDER, part->folder);
    text_format(&to, "%s/" INPUTS_FOLDER, ledger->out);
    bool added = inputs_copy(to.bytes, from.bytes, &(size_t){0}, problem);
    text_free(&from);
    text_free(&to);
    return added;
}

/* The result of an earlier merge is brought up to date; a campaign's own folder is never written over. */
static bool read_earlier(const char *out, json_t *earlier, problem *problem) {
    text path = {0};
    text_format(&path, "%s/" CAMPAIGN_FILE, out);
    json_t *saved =
        file_exists(path.bytes) ? json_file_read(path.bytes, problem) : json_pack("{s:b}", "merged", true);
    bool valid = saved && (json_true_at(saved, "merged") ||
                           problem_set(problem, "%s holds a campaign of its own; give another --out", out));
    json_decref(saved);
    text_free(&path);
    return valid && ledger_read(earlier, out, problem);
}

static bool write_merged(const parts *all, ledger *ledger, summary *summary, problem *problem) {
    campaign_file file = {.is_merged = true};
    json_t *earlier = memory_checked(json_array());
    text_add(&file.subject, all->items->file.subject.bytes);
    bool valid =
        campaign_file_lock(&file, ledger->out, problem) && read_earlier(ledger->out, earlier, problem);
    FOR_EACH(part, *all) valid = valid && add_part(part, ledger, summary, problem);
    for (size_t at = 0; valid && at < json_array_size(ledger->findings); at++)
        valid = copy_finding(ledger, json_array_get(ledger->findings, at), earlier, problem);
    valid = valid && triage_again(ledger, false, problem);
    name_missing(all, summary);
    summary->known = json_array_size(ledger->pins);
    summary->failures = ledger_open_count(ledger);
    valid = valid && campaign_file_save(&file, ledger, summary, problem);
    json_decref(earlier);
    campaign_file_close(&file);
    return valid;
}

bool merge_campaigns(const char *const *folders, size_t count, ledger *ledger, summary *summary,
                     problem *problem) {
    parts all = {0};
    bool valid = true;
    for (size_t at = 0; valid && at < count; at++) {
        vector_push(all, (part){.folder = folders[at]});
        valid = read_part(&all.items[at], problem);
    }
    valid = valid && all.count;
    if (valid) qsort(all.items, all.count, sizeof *all.items, by_shard);
    valid = valid && belong_together(&all, ledger->program, ledger->out, problem) &&
            write_merged(&all, ledger, summary, problem);
    FOR_EACH(part, all) {
        campaign_file_close(&part->file);
        free(part->real_path);
        free(part->summary);
        json_decref(part->findings);
        json_decref(part->known);
    }
    vector_free(all);
    return valid;
}
