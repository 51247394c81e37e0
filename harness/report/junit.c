/* Results as JUnit XML. */
#include "report/junit.h"

static void add_attribute(text *out, const char *name, const char *value) {
    text_format(out, " %s=\"", name);
    text_add_xml(out, value ? value : "");
    text_add(out, "\"");
}

void junit_add(junit *junit, const char *model, junit_case added) {
    static const char *const elements[] = {"system-out", "skipped", "failure", "error"};
    text *out = &junit->cases;
    junit->counts[added.status]++;
    junit->seconds += added.seconds;
    text_add(out, "    <testcase");
    add_attribute(out, "classname", model);
    add_attribute(out, "name", added.name);
    text_format(out, " time=\"%.3f\">\n      <%s", added.seconds, elements[added.status]);
    if (added.status != VERDICT_PASS) add_attribute(out, "message", added.message);
    if (added.status >= VERDICT_FAIL) add_attribute(out, "type", added.type);
    text_add(out, ">");
    text_add_xml(out, added.report ? added.report : "");
    text_format(out, "</%s>\n    </testcase>\n", elements[added.status]);
}

void junit_print(text *out, const junit *junit, const char *model) {
    const size_t *counts = junit->counts;
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    add_attribute(out, "name", model);
    text_format(out,
                " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n%s  "
                "</testsuite>\n</testsuites>\n",
                counts[VERDICT_PASS] + counts[VERDICT_INCONCLUSIVE] + counts[VERDICT_FAIL] +
                    counts[VERDICT_ERROR],
                counts[VERDICT_FAIL], counts[VERDICT_ERROR], counts[VERDICT_INCONCLUSIVE], junit->seconds,
                text_string(&junit->cases));
}
