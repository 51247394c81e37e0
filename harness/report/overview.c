/* A whole search as a list, as JSON and as JUnit. */
#include "report/overview.h"

#include "report/entry_json.h"

#include <inttypes.h>

const entry *overview_entry(const overview *overview, size_t at) {
    const entries *found = overview->found, *pins = overview->pins;
    if (at < found->count) return found->items[at];
    return at - found->count < pins->count ? pins->items[at - found->count] : NULL;
}

void overview_print_list(text *out, const overview *overview) {
    const entry *entry;
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        text line = {0};
        text_format(&line, "%-5s  %s    %s\n       ", entry_status(entry), entry->headline, entry->source);
        text_add_counted(&line, entry->fault_lines.count, "fault");
        uint64_t count = entry->count;
        text_add(&line, count ? ", in " : ", not met in this search");
        if (count) text_add_counted(&line, count, "run");
        if (entry->examined && entry->examined < count)
            text_format(&line, " (%" PRIu64 " were shown to be its; the rest only looked alike)",
                        entry->examined);
        text_format(&line, ": %s\n", entry->file);
        text_add_printable(out, line.bytes, "\n");
        text_free(&line);
    }
}

void overview_to_json(json_t *object, const overview *overview) {
    static const char *const lists[] = {"failures", "fixed", "known"};
    const entry *entry;
    summary_to_json(object, overview->summary);
    json_put(object, "known", json_array());
    json_put(object, "fixed", json_array());
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        json_t *brief = entry_to_json(entry);
        json_object_del(brief, "report");
        json_append(json_object_get(object, lists[entry->state]), brief);
    }
}

void overview_print_json(text *out, const overview *overview) {
    const summary *summary = overview->summary;
    json_t *object = memory_checked(
        json_pack("{s:s, s:o, s:I, s:[]}", "verdict", verdict_status_names[summary_status(summary)], "model",
                  json_text(summary->model_name), "runs", (json_int_t)summary->progress.runs, "failures"));
    overview_to_json(object, overview);
    text_add_json(out, object, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    text_add(out, "\n");
    json_decref(object);
}

void overview_to_junit(junit *junit, const overview *overview) {
    const summary *summary = overview->summary;
    const entry *entry;
    text name = {0}, doubts = {0};
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        /* Consumers merge cases that share a name. */
        text_cut(&name, 0);
        text_format(&name, "%s (%s)", entry->headline, entry->file);
        junit_add(junit, summary->model_name,
                  (junit_case){name.bytes, entry->state == ENTRY_OPEN ? VERDICT_FAIL : VERDICT_PASS,
                               failure_kind_names[entry->cause.kind], entry->headline,
                               entry->state == ENTRY_OPEN ? entry->report : entry_status(entry), 0});
    }
    text_cut(&name, 0);
    summary_doubts(&doubts, summary);
    print_summary(&name, summary);
    if (!summary->failures)
        junit_add(junit, summary->model_name,
                  (junit_case){"fuzz", summary_status(summary), NULL, text_string(&doubts), name.bytes,
                               summary->seconds});
    text_free(&name);
    text_free(&doubts);
}

void overview_print_junit(text *out, const overview *overview) {
    junit junit = {0};
    overview_to_junit(&junit, overview);
    junit_print(out, &junit, overview->summary->model_name);
    text_free(&junit.cases);
}
