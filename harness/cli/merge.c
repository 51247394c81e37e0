/* `merge`: the shards of a campaign as one. */
#include "campaign/merge.h"

#include "cli/searching.h"
#include "cli/subcommands.h"

void merge_main(invocation *invocation) {
    search search;
    problem problem;
    search_begin(&search, invocation, true);
    if (merge_campaigns(invocation->flags.operands.items, invocation->flags.operands.count, &search.findings,
                        search.summary, &problem))
        search_conclude(&search);
    else
        conclude_error(invocation, "merge", &problem);
    search_free(&search);
}
