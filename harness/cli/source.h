/* What a subcommand starts from: the flags alone, an `.order` file, a share token, or an engine's raw input.
 */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/invocation.h"
#include "worker/mailbox.h"

typedef enum source_kind { SOURCE_FLAGS, SOURCE_FILE, SOURCE_TOKEN, SOURCE_BYTES } source_kind;

typedef struct source {
    source_kind kind;
    const char *name;  /* for messages */
    schedule schedule; /* with the flags applied; for bytes, what they go on top of */
    text bytes;
    double deadline; /* for its request */
} source;

/* Fills a zeroed source. `operand` is NULL for the flags alone. An error is concluded here. */
bool source_open(source *source, invocation *invocation, const char *operand);
/* The request that runs it, with the trace and the answers that the flags ask for. */
request source_request(const source *source, const invocation *invocation);
/* Examines it. An error is concluded here. */
bool source_examine(const source *source, invocation *invocation, finding *finding);
/* Gives a failure its file: the source's own, or else a new finding's. */
void source_name_finding(const source *source, invocation *invocation, finding *finding);
bool source_fails_as_pinned(const source *source, const verdict *verdict);
void source_free(source *source);

/* If a signal has cut the subcommand short, says so, with what that `means`, and keeps it from passing. */
bool conclude_if_interrupted(invocation *invocation, const char *means);

#endif
