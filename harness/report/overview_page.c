/* A whole search as a web page with no script. */
#include "base/file.h"
#include "report/overview.h"

#include <ctype.h>
#include <string.h>

enum { PLOT_WIDTH = 640, PLOT_HEIGHT = 160, PLOT_POINTS = 160 };

static const char head[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
    "content=\"width=device-width\">\n"
    "<style>:root{color-scheme:light dark;--line:#8886;--fail:#d9382c;--pass:#2a9150;--plot:#3b7ddd}"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em}"
    "h1{font-size:1.4em}h2{font-size:1.1em;margin-top:1.8em}table{border-collapse:collapse}"
    "td,th{border-bottom:1px solid var(--line);padding:.3em 1.2em .3em 0;text-align:left;vertical-align:top}"
    ".count{text-align:right;font-variant-numeric:tabular-nums}.FAIL,.fail{color:var(--fail);font-weight:600}"
    ".pass{color:var(--pass)}pre,code{font:13px/1.4 ui-monospace,monospace}pre{margin:0;overflow-x:auto}"
    "svg{max-width:100%}svg text{fill:currentColor;font-size:12px}</style>\n";

static void add_element(text *out, const char *start, const char *words, const char *end) {
    text_add(out, start);
    text_add_xml(out, words);
    text_add(out, end);
}

static void add_count_cell(text *out, uint64_t count) {
    text_add(out, "<td class=\"count\">");
    text_add_count(out, count);
    text_add(out, "</td>");
}

static void add_url_path(text *out, const char *path, size_t size) {
    for (const unsigned char *at = (const unsigned char *)path; size; at++, size--)
        text_format(out, (*at < 0x80 && isalnum(*at)) || strchr("/-._", *at) ? "%c" : "%%%02X", *at);
}

static void add_link(text *out, const overview *overview, const char *file) {
    const char *end = file_name(file), *start = end - (end > file);
    while (start > file && start[-1] != '/') start--;
    text_add(out, "<a href=\"");
    add_url_path(out, overview->link_base, strlen(overview->link_base));
    add_url_path(out, start, (size_t)(end - start));
    text_add(out, "trace.html\">");
}

static void print_entry(text *out, const overview *overview, const entry *entry) {
    bool has_page = *entry->report && !strcmp(file_name(entry->file), "shrunk.order");
    text_format(out, "<tr><td class=\"%s\">%s</td><td>", entry_status(entry), entry_status(entry));
    if (has_page) add_link(out, overview, entry->file);
    add_element(out, "", entry->headline, has_page ? "</a>" : "");
    add_element(out, "<br><code>", entry->source, "</code></td><td><pre>");
    FOR_EACH(line, entry->fault_lines) add_element(out, "", *line, "\n");
    add_element(out, entry->fault_lines.count ? "" : "no fault\n", "", "</pre></td>");
    add_count_cell(out, entry->count);
    text_add(out, "</tr>\n");
}

static void print_findings(text *out, const overview *overview) {
    const entry *entry = overview_entry(overview, 0);
    if (!entry) return;
    text_add(out, "<h2>Findings</h2>\n<table id=\"findings\"><tr><th></th><th>Failure</th><th>Shortest "
                  "schedule</th><th class=\"count\">Runs</th></tr>\n");
    for (size_t at = 0; (entry = overview_entry(overview, at)); at++) print_entry(out, overview, entry);
    text_add(out, "</table>\n");
}

static void print_plot(text *out, const summary *summary) {
    size_t most = summary_features_by(summary, summary->seconds + 1);
    if (!most) return;
    text_format(out,
                "<h2>Coverage over time</h2>\n<p>Different features seen: which message followed which at a "
                "node, which fault "
                "struck what, and the model's own. A flat end means that more time finds little new.</p>\n"
                "<svg id=\"coverage\" role=\"img\" aria-label=\"%zu features in %.0f seconds\" viewBox=\"-50 "
                "-10 %d %d\" width=\"%d\">"
                "<path d=\"M0 0V%dH%d\" fill=\"none\" stroke=\"var(--line)\"/>"
                "<polyline fill=\"none\" stroke=\"var(--plot)\" stroke-width=\"2\" points=\"0,%d",
                most, summary->seconds, PLOT_WIDTH + 60, PLOT_HEIGHT + 35, PLOT_WIDTH + 60, PLOT_HEIGHT,
                PLOT_WIDTH, PLOT_HEIGHT);
    for (int point = 1; point <= PLOT_POINTS; point++)
        text_format(out, " %d,%zu", point * PLOT_WIDTH / PLOT_POINTS,
                    PLOT_HEIGHT - PLOT_HEIGHT *
                                      summary_features_by(summary, summary->seconds * point / PLOT_POINTS) /
                                      most);
    text_format(out,
                "\"/><text x=\"-6\" y=\"4\" text-anchor=\"end\">%zu</text><text x=\"-6\" y=\"%d\" "
                "text-anchor=\"end\">0</text>"
                "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%.0f s</text></svg>\n",
                most, PLOT_HEIGHT + 4, PLOT_WIDTH, PLOT_HEIGHT + 18, summary->seconds);
}

static void print_sometimes(text *out, const summary *summary) {
    bool has_heading = false;
    for (int reached = 0; reached < 2; reached++)
        for (const tally_entry *entry = summary->tally.entries;
             entry < summary->tally.entries + summary->tally.count; entry++) {
            if (entry->kind != TALLY_SOMETIMES || (entry->count != 0) != reached) continue;
            if (!has_heading) text_add(out, "<h2>Sometimes</h2>\n<table id=\"sometimes\">\n");
            has_heading = true;
            add_element(out, "<tr><td>", entry->name, "</td>");
            if (reached) add_count_cell(out, entry->count);
            text_add(out, reached ? "</tr>\n" : "<td class=\"count fail\">never reached</td></tr>\n");
        }
    if (has_heading) text_add(out, "</table>\n");
}

void overview_print_page(text *out, const overview *overview) {
    const summary *summary = overview->summary;
    const char *verdict = verdict_status_names[summary_status(summary)];
    text words = {0};
    print_summary(&words, summary);
    text_add(out, head);
    add_element(out, "<title>", summary->model_name, "</title>\n");
    add_element(out, "<h1>", summary->model_name, ": ");
    text_format(out, "<span class=\"%s\">%s</span></h1>\n", verdict, verdict);
    add_element(out, "<pre>", words.bytes, "</pre>\n");
    print_findings(out, overview);
    print_plot(out, summary);
    print_sometimes(out, summary);
    text_add(out, "</html>\n");
    text_free(&words);
}
