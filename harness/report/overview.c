/* A whole search as a list, as JSON and as JUnit. */
#include "report/overview.h"

#include "report/json.h"

const char *entry_status(const json_t *entry) {
    return entry_is_open(entry) ? "FAIL" : json_true_at(entry, "fixed") ? "FIXED" : "KNOWN";
}

json_t *overview_entry(const overview *overview, size_t at) {
    size_t findings = json_array_size(overview->findings);
    return at < findings ? json_array_get(overview->findings, at)
                         : json_array_get(overview->pins, at - findings);
}

void overview_print_list(text *out, const overview *overview) {
    const json_t *entry;
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        text line = {0};
        text_format(&line, "%-5s  %s    %s\n       ", entry_status(entry), json_text_at(entry, "headline"),
                    json_text_at(entry, "source"));
        text_add_counted(&line, (uint64_t)json_int_at(entry, "faults"), "fault");
        json_int_t count = json_int_at(entry, "count"), examined = json_int_at(entry, "examined");
        text_add(&line, count ? ", in " : ", not met in this search");
        if (count) text_add_counted(&line, (uint64_t)count, "run");
        if (examined && examined < count)
            text_format(&line, " (%lld were shrunk to it; the rest only looked alike)", examined);
        text_format(&line, ": %s\n", json_text_at(entry, "file"));
        text_add_printable(out, line.bytes, "\n");
        text_free(&line);
    }
}

void overview_to_json(json_t *object, const overview *overview) {
    json_t *entry;
    summary_to_json(object, overview->summary);
    json_put(object, "known", json_array());
    json_put(object, "fixed", json_array());
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        json_t *brief = memory_checked(json_copy(entry));
        json_object_del(brief, "report");
        json_append(json_object_get(object, entry_is_open(entry)           ? "failures"
                                            : json_true_at(entry, "fixed") ? "fixed"
                                                                           : "known"),
                    brief);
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
    const json_t *entry;
    text name = {0}, doubts = {0};
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) {
        /* Consumers merge cases that share a name. */
        text_cut(&name, 0);
        text_format(&name, "%s (%s)", json_text_at(entry, "headline"), json_text_at(entry, "file"));
        junit_add(junit, summary->model_name,
                  (junit_case){name.bytes, entry_is_open(entry) ? VERDICT_FAIL : VERDICT_PASS,
                               json_text_at(entry, "kind"), json_text_at(entry, "headline"),
                               entry_is_open(entry) ? json_text_at(entry, "report") : entry_status(entry),
                               0});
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
