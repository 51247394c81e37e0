/* Models in a hosted language: finding the file among the arguments, and loading it. */
#ifndef CLI_LANGUAGE_H
#define CLI_LANGUAGE_H

#include "cli/invocation.h"

/* What help is printed for, before any file is loaded. */
const ao_model *language_placeholder_model(const ao_language *const *languages);
/* Whether the environment names a file, as it does in a child process. */
bool language_is_inherited(const ao_language *const *languages);
/* Takes the file out of the arguments, and makes its model and its language the invocation's. */
bool language_load_model(invocation *invocation, int *argc, char **argv);
void language_run_subcommand(invocation *invocation, const ao_subcommand *subcommand);

#endif
