/* The folder of inputs that a campaign's engines share. */
#ifndef CAMPAIGN_INPUTS_H
#define CAMPAIGN_INPUTS_H

#include "search/survey.h"

/* Saves the bytes under a name made from them. They can be found again, so they are not flushed to disk. */
bool inputs_add(const char *folder, const void *bytes, size_t size, problem *problem);
/* Adds the inputs of another folder, if it exists, from the `*copied`th on, and counts them there. */
bool inputs_copy(const char *folder, const char *from, size_t *copied, problem *problem);
/* Whether an engine or a campaign gives such names. Any bytes are an input, so nothing else tells. */
bool is_named_as_input(const char *name);
/* Removes the files that are named so and are not needed, and counts them. */
bool inputs_remove_unneeded(const survey *survey, size_t *removed, problem *problem);

#endif
