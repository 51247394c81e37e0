/* The folder of inputs that a campaign's engines share. */
#ifndef CAMPAIGN_INPUTS_H
#define CAMPAIGN_INPUTS_H

#include "search/survey.h"

/* Saves the bytes under a name made from them. They can be found again, so they are not flushed to disk. */
bool inputs_add(const char *folder, const void *bytes, size_t size, problem *problem);
/* Adds the inputs of another folder, if it exists, from the `*copied`th on, and counts them there. */
bool inputs_copy(const char *folder, const char *from, size_t *copied, problem *problem);
/* Removes the files that passed and are not needed, and returns how many. */
size_t inputs_remove_unneeded(const survey *survey);

#endif
