/* `share`: a schedule as one line. */
#include "schedule/share.h"
#include "cli/subcommands.h"
#include "report/json.h"

void share_main(invocation *invocation) {
    source source = {0};
    finding finding = {0};
    /* Raw bytes mean a schedule only once they have been run. */
    if (source_open(&source, invocation, invocation->flags.operands.items[0]) &&
        (source.kind != SOURCE_BYTES || source_examine(&source, invocation, &finding))) {
        text token = {0};
        text_free(&source.schedule.comments);
        share_print(&token, source.kind == SOURCE_BYTES ? &finding.result.schedule : &source.schedule);
        json_put(invocation->json, "token", json_text(token.bytes));
        text_add(&token, "\n");
        say(invocation, &token);
    }
    finding_free(&finding);
    source_free(&source);
}
