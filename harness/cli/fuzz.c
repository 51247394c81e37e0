/* `fuzz`: a search that stops at its first finding, or a campaign that lasts in its folder. */
#include "base/clock.h"
#include "campaign/campaign_file.h"
#include "cli/searching.h"
#include "cli/subcommands.h"

static bool open_campaign(search *search, campaign_file *file) {
    invocation *invocation = search->invocation;
    problem problem;
    if (!pins_load(search)) return false;
    campaign_print_subject(&file->subject, search->config.base);
    search->config.file = file;
    search->summary->known = search->findings.known.count;
    if (campaign_file_open(file, &search->findings, search->summary, &problem)) return true;
    conclude_error(invocation, "fuzz", &problem);
    return false;
}

void fuzz_main(invocation *invocation) {
    search search;
    campaign_file file = {.shard = invocation->flags.shard, .shards = invocation->flags.shards};
    text corpus = {0};
    search_begin(&search, invocation, has_flag(invocation, FLAG_KEEP_GOING) || file.shards);
    print_corpus_path(&corpus, invocation, INPUTS_FOLDER);
    if (search.findings.is_lasting || has_flag(invocation, FLAG_CORPUS)) search.config.corpus = corpus.bytes;
    if (search_configure(&search) && (!search.findings.is_lasting || open_campaign(&search, &file))) {
        search_announce(&search);
        search.summary->seconds += clock_seconds() - search.start;
        search.config.seconds = seconds_left(search.config.seconds, search.start);
        search_run(&search, &search.config);
        search_conclude(&search);
    }
    campaign_file_close(&file);
    text_free(&corpus);
    search_free(&search);
}
