/* `prune`: removes the inputs that cover nothing that the others do not. */
#include "campaign/campaign_file.h"
#include "campaign/inputs.h"
#include "cli/searching.h"
#include "cli/subcommands.h"
#include "report/json.h"

#include <string.h>

static void choose_folder(text *folder, const invocation *invocation) {
    if (!invocation->flags.operands.count) {
        print_corpus_path(folder, invocation, INPUTS_FOLDER);
        return;
    }
    const char *given = invocation->flags.operands.items[0];
    text_format(folder, "%s/" INPUTS_FOLDER, given);
    if (!folder_exists(folder->bytes)) text_cut(folder, strlen(given));
}

static void tell(invocation *invocation, const survey *survey, const char *folder, size_t removed) {
    text out = {0};
    FOR_EACH(input, survey->inputs) {
        if (input->status != VERDICT_FAIL) continue;
        text_add(&out, "kept    ");
        text_add_printable(&out, input->path, "");
        text_add(&out, ", which fails: replay it\n");
    }
    text_add(&out, "pruned  ");
    text_add_printable(&out, folder, "");
    text_format(&out, ": %zu of ", survey->inputs.count - removed);
    text_add_counted(&out, survey->inputs.count, "input");
    text_format(&out, " kept, which cover all %zu edges and features\n", survey->places);
    say(invocation, &out);
    invocation->runs = survey->inputs.count;
    json_put(invocation->json, "kept", json_integer((json_int_t)(survey->inputs.count - removed)));
    json_put(invocation->json, "removed", json_integer((json_int_t)removed));
    json_put(invocation->json, "covered", json_integer((json_int_t)survey->places));
}

void prune_main(invocation *invocation) {
    source source = {0};
    survey survey = {0};
    text folder = {0};
    problem problem;
    choose_folder(&folder, invocation);
    interrupts_catch();
    if (source_open(&source, invocation, NULL)) {
        if ((folder_exists(folder.bytes) ||
             problem_set(&problem, "there is no folder of inputs %s", folder.bytes)) &&
            survey_read(&survey, folder.bytes, &problem) &&
            survey_run(&survey, &invocation->program, &source.schedule, &problem))
            tell(invocation, &survey, folder.bytes, inputs_remove_unneeded(&survey));
        else
            conclude_error(invocation, "prune", &problem);
    }
    survey_free(&survey);
    source_free(&source);
    text_free(&folder);
}
