/* `run`: one scenario, or one log, with no faults. */
#include "cli/subcommands.h"

void run_main(invocation *invocation) {
    source source = {0};
    if (source_open(&source, invocation, NULL)) replay_source(invocation, &source, true);
    source_free(&source);
}
