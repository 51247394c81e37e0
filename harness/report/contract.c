/* The contracts that a search ran under, and the warnings about them, as text. */
#include "report/contract.h"

#include "base/memory.h"
#include "report/terminal.h"

#include <string.h>

enum { INDENT = 16, LINE_COLUMNS = 110, MOST_NAMES = 4, MOST_CONTRACTS = 8 };

static void print_bound(text *out, const json_t *object, const char *key, const char *before) {
    if (!json_is_integer(json_object_get(object, key))) return;
    text_add(out, before);
    if (strstr(key, "_us"))
        text_add_duration(out, json_int_at(object, key));
    else
        text_add_count(out, (uint64_t)json_int_at(object, key));
}

static void print_list(text *out, const json_t *names, size_t count) {
    for (size_t at = 0; at < MIN(count, MOST_NAMES + 1); at++) {
        if (at == MOST_NAMES && count > MOST_NAMES + 1)
            text_format(out, " and %zu more", count - at);
        else
            text_format(out, "%s%s", at ? ", " : "", json_string_value(json_array_get(names, at)));
    }
}

static void print_terms(text *out, const json_t *terms, const json_t *contract, const char *if_none) {
    const json_t *allow = json_object_get(terms, "allow"), *word;
    size_t at;
    json_array_foreach(allow, at, word) text_format(out, "%s%s", at ? ", " : "", json_string_value(word));
    text_format(out, "%s%s", at ? "" : if_none,
                json_true_at(terms, "causal")    ? ", in causal order"
                : json_true_at(terms, "ordered") ? ", in order"
                                                 : "");
    const json_t *late = json_object_get(terms, "late_timers");
    if (late) text_add(out, ", late timers: ");
    print_list(out, late, json_array_size(late));
    if (!json_equal(json_object_get(terms, "max_delay_us"), json_object_get(contract, "max_delay_us")))
        print_bound(out, terms, "max_delay_us", ", delays up to ");
    text_add(out, "\n");
}

/* The largest group comes last, and is not spelled out. */
static void print_groups(text *out, const json_t *contract, const char *key, const char *if_none) {
    const json_t *groups = json_object_get(contract, key), *group, *largest = NULL;
    size_t at;
    json_array_foreach(groups, at, group)
        if (json_int_at(group, "count") >
            MAX(json_int_at(largest, "count"), json_array_size(groups) > 1 ? MOST_NAMES : 0))
            largest = group;
    json_array_foreach(groups, at, group) {
        if (group == largest) continue;
        print_list(out, json_object_get(group, "names"), (size_t)json_int_at(group, "count"));
        text_add(out, ": ");
        print_terms(out, json_object_get(group, "terms"), contract, if_none);
    }
    if (!largest) return;
    text_format(out, "%s %s: ", json_array_size(groups) > 1 ? "other" : "all", key);
    print_terms(out, json_object_get(largest, "terms"), contract, if_none);
}

static void print_contract(text *out, const json_t *contract) {
    print_bound(out, contract, "horizon_us", "faults end at ");
    if (!json_equal(json_object_get(contract, "horizon_us"),
                    json_object_get(contract, "stated_horizon_us")) &&
        json_is_integer(json_object_get(contract, "stated_horizon_us"))) {
        print_bound(out, contract, "stated_horizon_us", ", as the given commands outlast the stated ");
    } else if (json_is_null(json_object_get(contract, "stated_horizon_us"))) {
        print_bound(out, contract, "workload", " in workload ");
    }
    print_bound(out, contract, "max_drops", "; losses up to ");
    print_bound(out, contract, "max_crashes", "; crashes up to ");
    print_bound(out, contract, "max_delay_us", "; delays up to ");
    print_bound(out, contract, "max_outage_us", "; outages up to ");
    if (json_int_at(contract, "max_skew_us")) print_bound(out, contract, "max_skew_us", "; skew up to ");
    double drift = json_number_value(json_object_get(contract, "max_drift_percent"));
    if (drift > 0) text_format(out, "; drift up to %g%%", drift);
    text_add(out, "\n");
    print_groups(out, contract, "links", "no loss or repeat");
    print_groups(out, contract, "nodes", "no crash or pause");
}

static void print_labelled(text *out, const char *label, const char *lines) {
    size_t start = out->size;
    print_indented(out, INDENT, lines);
    memcpy(out->bytes + start + 3, label, strlen(label));
}

void print_contracts(text *out, const json_t *contracts) {
    json_t *scenarios = memory_checked(json_object()), *contract, *names; /* by the text of their contract */
    text lines = {0};
    size_t at;
    json_array_foreach(contracts, at, contract) {
        print_contract(&lines, contract);
        if (!json_object_get(scenarios, lines.bytes)) json_put(scenarios, lines.bytes, json_array());
        json_array_append(json_object_get(scenarios, lines.bytes), json_object_get(contract, "scenario"));
        text_cut(&lines, 0);
    }
    const char *terms;
    at = 0;
    json_object_foreach(scenarios, terms, names) {
        if (at++ == MOST_CONTRACTS)
            text_format(&lines, "and %zu more, which --json has\n",
                        json_object_size(scenarios) - MOST_CONTRACTS);
        if (at > MOST_CONTRACTS) continue;
        if (json_object_size(scenarios) > 1) {
            text_add(&lines, "in ");
            print_list(&lines, names, json_array_size(names));
            text_add(&lines, ":\n");
        }
        print_indented(&lines, json_object_size(scenarios) > 1 ? 2 : 0, terms);
    }
    if (lines.size) print_labelled(out, "contract", lines.bytes);
    text_free(&lines);
    json_decref(scenarios);
}

static void wrap(text *words) {
    for (size_t start = 0, blank = 0, at = 0; at < words->size; at++) {
        if (words->bytes[at] == '\n') start = at + 1;
        if (words->bytes[at] == ' ') blank = at;
        if (at < start + LINE_COLUMNS - INDENT || blank < start) continue;
        words->bytes[blank] = '\n';
        start = blank + 1;
    }
}

void print_warnings(text *out, const json_t *warnings) {
    const json_t *warning;
    size_t at;
    json_array_foreach(warnings, at, warning) {
        text lines = {0};
        const json_t *scenarios = json_object_get(warning, "scenarios");
        if (*json_text_at(warning, "source")) text_format(&lines, "%s: ", json_text_at(warning, "source"));
        if (json_array_size(scenarios)) text_add(&lines, "in ");
        print_list(&lines, scenarios, json_array_size(scenarios));
        text_format(&lines, "%s%s.", json_array_size(scenarios) ? ", " : "",
                    json_text_at(warning, "message"));
        wrap(&lines);
        print_labelled(out, "warning", lines.bytes);
        text_free(&lines);
    }
}
