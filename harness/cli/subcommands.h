/* The subcommands, one to a file. */
#ifndef CLI_SUBCOMMANDS_H
#define CLI_SUBCOMMANDS_H

#include "base/file.h"
#include "cli/source.h"

void list_main(invocation *invocation);
void run_main(invocation *invocation);
void fuzz_main(invocation *invocation);
void replay_main(invocation *invocation);
void shrink_main(invocation *invocation);
void sweep_main(invocation *invocation);
void keep_main(invocation *invocation);
void share_main(invocation *invocation);
void check_main(invocation *invocation);
void merge_main(invocation *invocation);
void prune_main(invocation *invocation);
void coverage_main(invocation *invocation);

/* Runs one source and judges it by its expectation. `alone` tells its story even if it passes. */
void replay_source(invocation *invocation, const source *source, bool alone);

/* Judges one that has been examined. */
void replay_report(invocation *invocation, const source *source, finding *finding, bool alone);
/* Saves an examined failure as a new finding, shrinks it and concludes it. */
void shrink_failure(invocation *invocation, const char *name, finding *finding);
/* A folder gives its schedules or, if it has none, all its files as an engine's inputs. */
bool replay_expand(const char *operand, paths *found, problem *problem);

#define DEBUGGEE_ARGUMENT "--internal-debuggee"
/* Stops at the event in the debugger of the model's language, or else becomes gdb. */
void debug_source(invocation *invocation, const source *source);
/* What is then debugged: the schedule in this very process. */
int debuggee_main(const ao_model *model, const char *schedule_path, const char *step_and_horizon);

#endif
