/* Puts a finding's runs, as JSON, into the page that the build makes from the `page` folder. */
#include "report/html.h"

#include "report/json.h"

#include <string.h>

#define DATA_MARK "@DATA@"

extern const char page_template[];

/* Where a record is in the trace's JSON, which leaves out the records about the verdict. */
static json_t *place_to_json(const trace *trace, size_t place) {
    json_int_t shown = 0;
    for (size_t at = 0; at < place; at++) {
        record_kind kind = trace->records.items[at].kind;
        shown += kind == RECORD_FAULT || kind >= RECORD_HANDLE;
    }
    return json_integer(shown);
}

static void put_passing(json_t *data, const finding *finding) {
    const trace *failing = &finding->result.trace, *passing = &finding->pass.trace;
    size_t here, there;
    json_put(data, "passing", run_to_json(&finding->pass));
    if (traces_part(failing, passing, false, &here, &there))
        json_put(data, "parting",
                 json_pack("[o, o]", place_to_json(failing, here), place_to_json(passing, there)));
}

/* A failed final check has no step, so the page opens on the last change to a field that differs. */
static void put_last_change(json_t *data, const trace *trace) {
    for (size_t at = trace->records.count; at--;) {
        if (!changes_differing_field(trace, &trace->records.items[at])) continue;
        json_put(data, "last_change", place_to_json(trace, at));
        return;
    }
}

/* `PageData` in page/data.js describes it. */
static json_t *page_data(const finding *finding) {
    const result *result = &finding->result;
    json_t *data = json_pack("{s:o}", "run", run_to_json(result));
    if (finding->replay.size) json_put(data, "replay", json_text(finding->replay.bytes));
    if (result->output.size) json_put(data, "output", json_text(result->output.bytes));
    if (finding->has_pass) put_passing(data, finding);
    put_last_change(data, &result->trace);
    return data;
}

void print_page(text *out, const finding *finding) {
    const char *mark = strstr(page_template, DATA_MARK);
    json_t *data = page_data(finding);
    text json = {0};
    text_add_json(&json, data, JSON_COMPACT);
    text_add_bytes(out, page_template, (size_t)(mark - page_template));
    /* Inside a script element only "<" can end the data, and in JSON it occurs only in strings. */
    for (const char *at = text_string(&json); *at;) {
        size_t size = strcspn(at, "<");
        text_add_bytes(out, at, size);
        if (at[size]) text_add(out, "\\u003c");
        at += size + (at[size] != 0);
    }
    text_add(out, mark + strlen(DATA_MARK));
    text_free(&json);
    json_decref(data);
}
