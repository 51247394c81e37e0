/* Runs saved inputs to learn what each covers, and picks the few that cover it all. */
#ifndef SEARCH_SURVEY_H
#define SEARCH_SURVEY_H

#include "base/file.h"
#include "check/result.h"
#include "worker/program.h"

typedef struct surveyed {
    const char *path;
    text bytes;
    verdict_status status;
    VECTOR(uint32_t) places; /* edges and features */
    bool is_needed;
} surveyed;

/* A zeroed survey is empty. */
typedef struct survey {
    paths paths;
    VECTOR(surveyed) inputs;
    double deadline;  /* by clock_seconds(), or 0 for none */
    size_t run_count; /* the inputs after these were not reached, and stay needed */
    size_t places;
} survey;

/* Reads the files in `paths`, which the caller has filled. False if one is no engine's input. */
bool survey_read(survey *survey, problem *problem);
/* Runs each on top of the base. Those that pass and cover nothing of their own are then not needed. False if
 * the model has a mistake. */
bool survey_run(survey *survey, const program *program, const schedule *base, problem *problem);
void survey_free(survey *survey);

/* False if the file cannot be read, or is text or too large to be an engine's input. */
bool input_file_read(const char *path, text *bytes, problem *problem);
/* Any bytes are a valid input, so a file of text would pass as one and test nothing. */
bool is_plain_text(const text *content);

#endif
