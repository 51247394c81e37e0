/* `prune`: removes the inputs that cover nothing that the others do not. */
#include "campaign/campaign_file.h"
#include "campaign/inputs.h"
#include "cli/searching.h"
#include "cli/subcommands.h"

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

/* Folders below may hold other models' inputs. */
static bool list_inputs(const char *folder, paths *inputs, size_t *others, problem *problem) {
    paths all = {0};
    bool listed = folder_exists(folder) ? folder_list(folder, "", &all, problem)
                                        : problem_set(problem, "there is no folder of inputs %s", folder);
    FOR_EACH(path, all.list) {
        const char *below = *path + strlen(folder);
        if (is_named_as_input(below + (*below == '/')) && !strchr(below + 1, '/')) paths_add(inputs, *path);
    }
    *others = all.list.count - inputs->list.count;
    paths_free(&all);
    return listed &&
           (inputs->list.count || !*others ||
            problem_set(problem,
                        "%s is not a folder of inputs: no file in it is named as engines name theirs",
                        folder));
}

static void tell(invocation *invocation, const survey *survey, const char *folder, size_t removed,
                 size_t others) {
    text out = {0};
    FOR_EACH(input, survey->inputs) {
        if (input->status == VERDICT_PASS) continue;
        text_add(&out, "kept    ");
        text_add_printable(&out, input->path, "");
        text_format(&out, ", which %s: replay it\n",
                    input->status == VERDICT_FAIL ? "fails" : "has no verdict");
    }
    text_add(&out, "pruned  ");
    text_add_printable(&out, folder, "");
    text_format(&out, ": %zu of ", survey->inputs.count - removed);
    text_add_counted(&out, survey->inputs.count, "input");
    text_format(&out, " kept, which cover all %zu edges and features\n", survey->places);
    if (others) {
        text_add(&out, "left    ");
        text_add_counted(&out, others, "other file");
        text_add(&out, " alone: in a folder below, or not named as engines name their inputs\n");
    }
    say(invocation, &out);
    invocation->runs = survey->inputs.count;
    json_put(invocation->json, "kept", json_integer((json_int_t)(survey->inputs.count - removed)));
    json_put(invocation->json, "removed", json_integer((json_int_t)removed));
    json_put(invocation->json, "left_alone", json_integer((json_int_t)others));
    json_put(invocation->json, "covered", json_integer((json_int_t)survey->places));
}

static bool prune(invocation *invocation, const schedule *base, problem *problem) {
    if (invocation->flags.operands.count && has_flag(invocation, FLAG_CORPUS))
        return problem_set(problem, "prune takes a folder or --corpus, not both");
    survey survey = {0};
    text folder = {0};
    size_t removed = 0, others;
    choose_folder(&folder, invocation);
    bool valid = list_inputs(folder.bytes, &survey.paths, &others, problem) &&
                 survey_read(&survey, problem) && survey_run(&survey, &invocation->program, base, problem);
    if (valid && !conclude_if_interrupted(invocation, "no input was removed")) {
        valid = inputs_remove_unneeded(&survey, &removed, problem);
        if (valid) tell(invocation, &survey, folder.bytes, removed, others);
    }
    survey_free(&survey);
    text_free(&folder);
    return valid;
}

void prune_main(invocation *invocation) {
    source source = {0};
    problem problem;
    interrupts_catch();
    if (source_open(&source, invocation, NULL) && !prune(invocation, &source.schedule, &problem))
        conclude_error(invocation, "prune", &problem);
    source_free(&source);
}
