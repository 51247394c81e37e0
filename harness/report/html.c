/* Puts a finding's runs, as JSON, into the page that the build makes from the `page` folder. */
#include "report/html.h"

#include "report/json.h"

#include <string.h>

#define DATA_MARK "@DATA@"

extern const char page_template[];

static json_t *page_data(const finding *finding) {
    json_t *data = json_pack("{s:o}", "run", run_to_json(&finding->result));
    if (finding->replay.size) json_put(data, "replay", json_text(finding->replay.bytes));
    if (finding->has_pass) json_put(data, "passing", run_to_json(&finding->pass));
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
