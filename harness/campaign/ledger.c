/* The findings of a search, in memory and in their folders. */
#include "campaign/ledger.h"

#include "base/file.h"
#include "campaign/cause.h"
#include "report/json.h"
#include "report/terminal.h"

#include <string.h>

#define ENTRY_FILE "finding.json"

ledger ledger_create(const program *program, const char *out, bool is_lasting) {
    return (ledger){program, out, is_lasting, memory_checked(json_array()), memory_checked(json_array()),
                    {0},     {0}};
}

void ledger_free(ledger *ledger) {
    json_decref(ledger->findings);
    json_decref(ledger->pins);
    table_free(&ledger->by_signature);
    table_free(&ledger->by_place);
}

size_t ledger_open_count(const ledger *ledger) {
    size_t at, count = 0;
    const json_t *entry;
    json_array_foreach(ledger->findings, at, entry) count += entry_is_open(entry);
    return count;
}

static json_t *make_entry(const finding *finding, int64_t count) {
    json_t *entry = failure_to_json(finding);
    text report = {0};
    print_finding(&report, finding, false);
    json_put(entry, "count", json_integer(count));
    json_put(entry, "shrunk", json_boolean(finding->was_shrunk));
    json_put(entry, "cause", cause_of(&finding->result));
    json_put(entry, "report", json_text(report.bytes));
    text_free(&report);
    return entry;
}

void ledger_add_pin(ledger *ledger, const finding *finding) {
    json_t *pin = make_entry(finding, 0);
    json_object_del(pin, "report");
    json_put(pin, "pinned", json_true());
    json_append(ledger->pins, pin);
}

json_t *ledger_find(const json_t *entries, const json_t *cause, const char *part) {
    size_t at;
    json_t *entry;
    json_array_foreach(entries, at, entry) {
        const json_t *own = json_object_get(entry, "cause");
        if (cause_has_same(own, cause, "place") && (!part || cause_has_same(own, cause, part))) return entry;
    }
    return NULL;
}

json_t *ledger_enter(ledger *ledger, json_t *entry, const finding *finding) {
    json_t *made = make_entry(finding, json_int_at(entry, "count"));
    if (!entry) {
        json_append(ledger->findings, made);
        return made;
    }
    json_object_del(entry, "fixed");
    json_object_del(entry, "pinned");
    if (json_object_update_new(entry, made)) fatal("out of memory");
    return entry;
}

static void print_beside(text *path, const json_t *entry, const char *name) {
    const char *file = json_text_at(entry, "file");
    text_format(path, "%.*s%s", (int)(file_name(file) - file), file, name);
}

void ledger_remove(ledger *ledger, json_t *entry) {
    text folder = {0};
    print_beside(&folder, entry, "");
    if (folder.size) folder_remove(folder.bytes);
    text_free(&folder);
    size_t at = 0;
    while (json_array_get(ledger->findings, at) != entry) at++;
    json_array_remove(ledger->findings, at);
}

bool ledger_save(const ledger *ledger, const json_t *entry, problem *problem) {
    if (!ledger->is_lasting || !*json_text_at(entry, "file")) return true;
    text path = {0};
    print_beside(&path, entry, ENTRY_FILE);
    bool saved = json_file_write(path.bytes, entry, problem);
    text_free(&path);
    return saved;
}

/* The folder may have been moved since, and the file must lie in it. */
static bool read_entry(json_t *findings, const char *path, problem *problem) {
    json_t *entry = json_file_read(path, problem);
    const char *name = file_name(json_text_at(entry, "file"));
    const json_t *cause = json_object_get(entry, "cause");
    bool valid = (!strcmp(name, "shrunk.order") || !strcmp(name, "found.order")) &&
                 json_is_array(json_object_get(cause, "place"));
    if (entry && !valid) problem_write(problem, "%s is not the record of a finding", path);
    if (!valid) {
        json_decref(entry);
        return false;
    }
    text file = {0};
    text_format(&file, "%.*s%s", (int)(file_name(path) - path), path, name);
    json_put(entry, "file", json_text(file.bytes));
    json_append(findings, entry);
    text_free(&file);
    return true;
}

bool ledger_read(json_t *findings, const char *out, problem *problem) {
    paths all = {0};
    bool valid = folder_list(out, "/" ENTRY_FILE, &all, problem);
    FOR_EACH(path, all.list) {
        /* A deeper one belongs to another campaign inside this one's folder. */
        const char *below = *path + strlen(out);
        below += strspn(below, "/");
        if (valid && strchr(below, '/') && strchr(below, '/') == strrchr(below, '/'))
            valid = read_entry(findings, *path, problem);
    }
    paths_free(&all);
    return valid;
}

void entry_count(json_t *entry, uint64_t more) {
    uint64_t count = (uint64_t)json_int_at(entry, "count") + more;
    json_put(entry, "count", json_integer((json_int_t)count));
}

bool entry_is_shorter(const json_t *entry, const json_t *other) {
    if (json_true_at(entry, "shrunk") != json_true_at(other, "shrunk")) return json_true_at(entry, "shrunk");
    const char *measure =
        json_int_at(entry, "faults") == json_int_at(other, "faults") ? "commands" : "faults";
    return json_int_at(entry, measure) < json_int_at(other, measure);
}
