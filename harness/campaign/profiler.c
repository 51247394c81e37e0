/* Counts the source lines that runs go through. */
#include "campaign/profiler.h"

#include "base/file.h"
#include "campaign/findings.h"
#include "search/examine.h"

#include <stdio.h>
#include <unistd.h>

enum { TOOL_SECONDS = 600, NEWEST_LLVM = 60, OLDEST_LLVM = 10 };

bool profiler_start(profiler *profiler, const program *program, const char *out, problem *problem) {
    bool is_hosted = program->model->file;
    if (!is_hosted && !program->coverage)
        return problem_set(problem,
                           "%s-coverage is not built: build with clang and its runtime (Debian: clang, "
                           "libclang-rt-dev, llvm)",
                           program->optimized);
    profiler->counting = *program;
    if (!is_hosted) profiler->counting.optimized = program->coverage;
    profiler->counting.timeout_seconds *= 10;
    profiler->pretester = worker_for(program, false);
    profiler->pretester.hasty = true;
    profiler->counter = worker_for(&profiler->counting, false);
    text_format(&profiler->lcov, "%s/coverage.lcov", out);
    text_format(&profiler->scratch, "%s%s/.coverage-%d", *out == '-' ? "./" : "", out, getpid());
    text_format(&profiler->counter.environment,
                is_hosted ? "ANYORDER_LCOV=%s/lcov" : "LLVM_PROFILE_FILE=%s/raw", profiler->scratch.bytes);
    return out_folder_make(out, problem) && folder_make(profiler->scratch.bytes, problem);
}

/* Counts are written when a process ends well, so a run that would kill it is tried elsewhere first, and left
 * out. */
bool profiler_run(profiler *profiler, const schedule *schedule, request request, problem *problem) {
    result result = {0};
    request.level = TRACE_FAULTS;
    worker_use(&profiler->pretester, &schedule->context);
    worker_ask(&profiler->pretester, request, &schedule->faults, &result);
    verdict_to_problem(&result.verdict, problem);
    bool valid = result.verdict.status != VERDICT_ERROR;
    profiler->left_out += !profiler->pretester.child.pid;
    if (valid && profiler->pretester.child.pid) {
        worker_use(&profiler->counter, &schedule->context);
        worker_ask(&profiler->counter, request, &schedule->faults, &result);
        profiler->runs++;
    }
    result_free(&result);
    return valid;
}

static bool run_tool(const char *const *argv, const char *output, problem *problem) {
    child child = {0};
    bool ran = child_start(&child, &(child_config){.argv = argv, .output_path = output}, problem);
    child_stop(&child, 0, TOOL_SECONDS);
    if (ran && child.status)
        ran = problem_set(problem, "%s failed (Debian: llvm, of clang's version):\n%s", *argv,
                          text_string(&child.tail));
    child_free(&child);
    return ran;
}

/* LLVM's tools read only their own version's counts, and may be installed only as llvm-cov-14, say. So each
 * that is there is tried, and `llvm_cov` gets the name that goes with the one that worked. */
static bool merge_counts(const char *raw, const char *data, text *llvm_cov, problem *problem) {
    problem_write(problem, "llvm-profdata is not on PATH, with or without a version (Debian: llvm)");
    for (int version = NEWEST_LLVM + 1; version >= OLDEST_LLVM; version--) {
        char suffix[16] = "", tool[32];
        if (version <= NEWEST_LLVM) snprintf(suffix, sizeof suffix, "-%d", version);
        snprintf(tool, sizeof tool, "llvm-profdata%s", suffix);
        if (!command_exists(tool) ||
            !run_tool((const char *[]){tool, "merge", "-sparse", raw, "-o", data, NULL}, NULL, problem))
            continue;
        text_format(llvm_cov, "llvm-cov%s", suffix);
        return true;
    }
    return false;
}

static bool deliver(const char *draft, const char *path, problem *problem) {
    text content = {0};
    bool delivered =
        file_read(draft, &content, problem) && file_write(path, content.bytes, content.size, problem);
    text_free(&content);
    return delivered;
}

bool profiler_finish(profiler *profiler, const char *html, problem *problem) {
    if (!profiler->runs)
        return problem_set(problem,
                           "there was no run to count: every one killed its process, or none was given");
    worker_dismiss(&profiler->counter);
    text raw = {0}, data = {0}, draft = {0}, llvm_cov = {0};
    text_format(&raw, "%s/raw", profiler->scratch.bytes);
    text_format(&data, "%s/data", profiler->scratch.bytes);
    text_format(&draft, "%s/lcov", profiler->scratch.bytes);
    const char *program = profiler->counting.optimized,
               *others = "-ignore-filename-regex=^/usr/|/include/anyorder(\\.h$|/[a-z]*\\.h$)";
    bool done = profiler->counting.model->file ||
                (merge_counts(raw.bytes, data.bytes, &llvm_cov, problem) &&
                 run_tool((const char *[]){llvm_cov.bytes, "export", "-format=lcov", others, program,
                                           "-instr-profile", data.bytes, NULL},
                          draft.bytes, problem));
    done = done && deliver(draft.bytes, profiler->lcov.bytes, problem);
    if (done && html && profiler->counting.model->file)
        done = problem_set(problem, "--html is for C and C++; give %s to genhtml (Debian: lcov)",
                           profiler->lcov.bytes);
    if (done && html)
        done = run_tool((const char *[]){llvm_cov.bytes, "show", "-format=html", others, program,
                                         "-instr-profile", data.bytes, NULL},
                        draft.bytes, problem) &&
               deliver(draft.bytes, html, problem);
    text_free(&raw);
    text_free(&data);
    text_free(&draft);
    text_free(&llvm_cov);
    return done;
}

void profiler_free(profiler *profiler) {
    worker_free(&profiler->pretester);
    worker_free(&profiler->counter);
    if (profiler->scratch.size) folder_remove(profiler->scratch.bytes);
    text_free(&profiler->scratch);
    text_free(&profiler->lcov);
}
