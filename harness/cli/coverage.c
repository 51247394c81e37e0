/* `coverage`: which lines of the model's source the corpus, and a short search, run. */
#include "campaign/campaign_file.h"
#include "campaign/profiler.h"
#include "cli/searching.h"
#include "cli/subcommands.h"
#include "report/lcov.h"

enum { DEFAULT_RUNS = 2000 };

/* A campaign's folder stands for its inputs. */
static bool list_sources(invocation *invocation, paths *found, problem *problem) {
    bool has_paths = invocation->flags.operands.count;
    if (has_paths && has_flag(invocation, FLAG_CORPUS))
        return problem_set(problem, "coverage takes paths or --corpus, not both");
    if (has_paths && has_flag(invocation, FLAG_SEED) && !invocation->flags.runs)
        return problem_set(problem,
                           "with paths there is no search for --seed to repeat, unless you give --runs");
    text folder = {0};
    bool listed = corpus_is_there(invocation, problem);
    FOR_EACH(operand, invocation->flags.operands) {
        text_cut(&folder, 0);
        text_format(&folder, "%s/" CAMPAIGN_FILE, *operand);
        bool is_campaign = file_exists(folder.bytes);
        text_cut(&folder, 0);
        text_format(&folder, "%s/" INPUTS_FOLDER, *operand);
        listed = listed && (is_campaign ? folder_list(folder.bytes, "", found, problem)
                                        : replay_expand(*operand, found, problem));
    }
    for (int inputs = 0; inputs < 2 && !has_paths; inputs++) {
        text_cut(&folder, 0);
        print_corpus_path(&folder, invocation, inputs ? INPUTS_FOLDER : "regressions");
        listed = listed && (path_is_absent(folder.bytes) ||
                            folder_list(folder.bytes, inputs ? "" : ".order", found, problem));
    }
    text_free(&folder);
    return listed;
}

static bool run_sources(invocation *invocation, profiler *profiler, const paths *all, problem *problem) {
    bool valid = true;
    for (size_t at = 0; valid && !interrupted && at < all->list.count; at++) {
        source source = {0};
        if (source_open(&source, invocation, all->list.items[at]))
            valid = profiler_run(profiler, &source.schedule, source_request(&source, invocation), problem);
        source_free(&source);
    }
    return valid;
}

static bool run_fresh_inputs(invocation *invocation, profiler *profiler, const schedule *base,
                             problem *problem) {
    const flags *flags = &invocation->flags;
    uint64_t random = hash_mix(flags->seed),
             runs = flags->runs || flags->operands.count ? flags->runs : DEFAULT_RUNS;
    bool valid = true;
    for (uint64_t run = 0; valid && !interrupted && run < runs; run++) {
        uint8_t bytes[MAX_INPUT_SIZE];
        input input = {
            1, {{DIRECTIVE_CONTEXT, (uint8_t)run, (uint16_t)(run >> 8), 0, (uint32_t)random_next(&random)}}};
        input_add_faults(&input, STRATEGY_PORTFOLIO, &random);
        valid = profiler_run(
            profiler, base,
            (request){REQUEST_RUN_BYTES, .bytes = bytes, .size = input_encode(&input, bytes, sizeof bytes)},
            problem);
    }
    return valid;
}

static bool report(invocation *invocation, const profiler *profiler, problem *problem) {
    const char *lcov_path = profiler->lcov.bytes;
    text content = {0}, out = {0};
    bool is_read = file_read(lcov_path, &content, problem);
    if (is_read) {
        json_t *files = lcov_summarize(&content);
        lcov_print_table(&out, files);
        text_add(&out, "\nIn ");
        text_add_counted(&out, invocation->runs, "run");
        text_add(&out, "; line by line in ");
        text_add_printable(&out, lcov_path, "");
        text_add(&out, "\n");
        if (profiler->left_out) {
            text_add(&out, "Left out, as the counts die with the process: ");
            text_add_counted(&out, profiler->left_out, "run");
            text_add(&out, " that crashed or hung\n");
        }
        say(invocation, &out);
        json_put(invocation->json, "runs_left_out", json_integer((json_int_t)profiler->left_out));
        json_put(invocation->json, "files", files);
        json_put(invocation->json, "lcov", json_text(lcov_path));
    }
    text_free(&content);
    return is_read;
}

void coverage_main(invocation *invocation) {
    source base = {0};
    paths all = {0};
    profiler profiler = {0};
    problem problem;
    interrupts_catch();
    if (source_open(&base, invocation, NULL)) {
        bool valid = list_sources(invocation, &all, &problem) &&
                     profiler_start(&profiler, &invocation->program,
                                    flag_value(invocation, FLAG_OUT, "findings"), &problem) &&
                     run_sources(invocation, &profiler, &all, &problem) &&
                     run_fresh_inputs(invocation, &profiler, &base.schedule, &problem);
        invocation->runs = profiler.runs;
        if (valid && !conclude_if_interrupted(invocation, "no coverage was written"))
            valid = profiler_finish(&profiler, invocation->flags.values[FLAG_HTML], &problem) &&
                    report(invocation, &profiler, &problem);
        if (!valid) conclude_error(invocation, "coverage", &problem);
    }
    profiler_free(&profiler);
    paths_free(&all);
    source_free(&base);
}
