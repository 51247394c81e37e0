/* Runs saved inputs to learn what each covers, and picks the few that cover it all. */
#include "search/survey.h"

#include "base/clock.h"
#include "search/examine.h"
#include "search/input.h"

#include <math.h>
#include <string.h>

/* Quick inputs go on for this long after the deadline, so that a short budget gets through a corpus. */
enum { OVERTIME_SECONDS = 2 };

bool is_plain_text(const text *content) {
    text printable = {0};
    text_add_printable(&printable, text_string(content), "\t\r\n");
    bool plain = content->size >= DIRECTIVE_SIZE && printable.size == content->size &&
                 strlen(content->bytes) == content->size;
    text_free(&printable);
    return plain && strpbrk(content->bytes, " \n");
}

bool input_file_read(const char *path, text *bytes, problem *problem) {
    if (!file_read(path, bytes, problem)) return false;
    if (input_version(bytes->bytes, bytes->size) > INPUT_VERSION)
        return problem_set(
            problem, "%s holds fuzz bytes of a later version than this anyorder reads: upgrade it", path);
    return (bytes->size <= MAX_INPUT_SIZE && !is_plain_text(bytes)) ||
           problem_set(problem, "%s is not an engine's input; move it out of the folder of inputs", path);
}

bool survey_read(survey *survey, problem *problem) {
    FOR_EACH(path, survey->paths.list) {
        vector_push(survey->inputs, (surveyed){.path = *path, .is_needed = true});
        if (!input_file_read(*path, &survey->inputs.items[survey->inputs.count - 1].bytes, problem))
            return false;
    }
    return true;
}

static size_t count_new(const surveyed *input, const bool *covered) {
    size_t count = 0;
    FOR_EACH(place, input->places) count += !covered[*place];
    return count;
}

/* Greedily: the input that adds the most, and of those the first. What one adds can only fall, so an old
 * count that is no higher than the best need not be made again. */
static void choose_needed(survey *survey) {
    bool *covered = memory_zeroed(COVERAGE_PLACES);
    size_t *adds = memory_zeroed(survey->inputs.count * sizeof *adds);
    for (size_t at = 0; at < survey->inputs.count; at++) adds[at] = survey->inputs.items[at].places.count;
    for (;;) {
        size_t best = 0, most = 0;
        for (size_t at = 0; at < survey->inputs.count; at++) {
            if (adds[at] > most) adds[at] = count_new(&survey->inputs.items[at], covered);
            if (adds[at] > most) best = at, most = adds[at];
        }
        if (!most) break;
        survey->inputs.items[best].is_needed = true;
        survey->places += most;
        FOR_EACH(place, survey->inputs.items[best].places) covered[*place] = true;
    }
    free(adds);
    free(covered);
}

bool survey_run(survey *survey, const program *program, const schedule *base, problem *problem) {
    worker worker = worker_for(program, true);
    result result = {0};
    worker.hasty = true;
    worker_use(&worker, &base->context);
    double deadline = survey->deadline ? survey->deadline : INFINITY;
    while (survey->run_count < survey->inputs.count && !interrupted &&
           result.verdict.status != VERDICT_ERROR && clock_seconds() < deadline + OVERTIME_SECONDS) {
        surveyed *input = &survey->inputs.items[survey->run_count];
        request request = {REQUEST_RUN_BYTES, .wants_coverage = true, .deadline = deadline,
                           .bytes = input->bytes.bytes, .size = input->bytes.size};
        worker_ask(&worker, request, &base->faults, &result);
        if (result.was_given_up) break;
        survey->run_count++;
        input->status = result.verdict.status;
        input->is_needed = input->status != VERDICT_PASS;
        const uint8_t *coverage = ((const mailbox *)worker.page.bytes)->coverage;
        for (uint32_t place = 0; place < COVERAGE_PLACES && input->status == VERDICT_PASS; place++)
            if (coverage[place]) vector_push(input->places, place);
    }
    choose_needed(survey);
    verdict_to_problem(&result.verdict, problem);
    bool valid = result.verdict.status != VERDICT_ERROR;
    worker_free(&worker);
    result_free(&result);
    return valid;
}

void survey_free(survey *survey) {
    FOR_EACH(input, survey->inputs) {
        text_free(&input->bytes);
        vector_free(input->places);
    }
    vector_free(survey->inputs);
    paths_free(&survey->paths);
}
