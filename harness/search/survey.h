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
    size_t places;
} survey;

/* Reads the folder, which need not exist. False if it holds a file that is no engine's input. */
bool survey_read(survey *survey, const char *folder, problem *problem);
/* Runs each on top of the base, and marks the needed ones among those that pass. False if the model has a
 * mistake. If it is interrupted, the inputs that it did not get to are needed. */
bool survey_run(survey *survey, const program *program, const schedule *base, problem *problem);
void survey_free(survey *survey);

/* Any bytes are a valid input, so a file of text would pass as one and test nothing. */
bool is_plain_text(const text *content);

#endif
