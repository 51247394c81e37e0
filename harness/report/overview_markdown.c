/* A whole search as Markdown, for a CI job's summary. */
#include "report/overview.h"

#include <ctype.h>
#include <string.h>

enum { REPORTS_SHOWN = 10 };

/* Punctuation becomes entities, so that users' text can be no markup, link or table cell. */
static void add_plain(text *out, const char *words) {
    text printable = {0};
    text_add_printable(&printable, words, "");
    for (const char *at = text_string(&printable); *at; at++)
        if (ispunct((unsigned char)*at) && !strchr("-.,/()'", *at))
            text_format(out, "&#%d;", *at);
        else
            text_add_bytes(out, at, 1);
    text_free(&printable);
}

/* Nothing inside an indented block can end it. */
static void add_block(text *out, const char *lines) {
    for (size_t size; *lines; lines += size + (lines[size] != 0)) {
        size = strcspn(lines, "\r\n");
        text_format(out, "    %.*s\n", (int)size, lines);
    }
    text_add(out, "\n");
}

static void print_row(text *out, const entry *entry) {
    text_format(out, "| %s", entry_status(entry));
    for (const char *const *cell = (const char *[]){entry->headline, entry->source, entry->file, NULL}; *cell;
         cell++) {
        text_add(out, " | ");
        add_plain(out, *cell);
    }
    text_format(out, " | %zu | ", entry->fault_lines.count);
    text_add_count(out, entry->count);
    text_add(out, " |\n");
}

void overview_print_markdown(text *out, const overview *overview) {
    const entry *entry;
    text_add(out, "## ");
    add_plain(out, overview->summary->model_name);
    text_format(out, ": %s\n\n", verdict_status_names[summary_status(overview->summary)]);
    text summary = {0};
    print_summary(&summary, overview->summary);
    add_block(out, summary.bytes);
    text_free(&summary);
    if (overview_entry(overview, 0))
        text_add(out, "| | Finding | Source | Schedule | Faults | Runs |\n|---|---|---|---|--:|--:|\n");
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) print_row(out, entry);
    for (size_t at = 0, shown = 0; (entry = overview_entry(overview, at)) && shown < REPORTS_SHOWN; at++) {
        if (entry->state != ENTRY_OPEN) continue;
        shown++;
        text_add(out, "\n<details><summary>");
        add_plain(out, entry->headline);
        text_add(out, "</summary>\n\n");
        add_block(out, entry->report);
        text_add(out, "</details>\n");
    }
    if (overview->summary->failures > REPORTS_SHOWN)
        text_format(out, "\nOnly the first %d are told here; each has its report beside its schedule.\n",
                    REPORTS_SHOWN);
}
