/* The flags of the command line. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "base/file.h"
#include "campaign/engine.h"
#include "sweep/sweep.h"

typedef enum flag {
    FLAG_SCENARIO,
    FLAG_SET,
    FLAG_WORKLOAD,
    FLAG_COMMANDS,
    FLAG_ENGINE,
    FLAG_STRATEGY,
    FLAG_TIME,
    FLAG_RUNS,
    FLAG_SEED,
    FLAG_JOBS,
    FLAG_KEEP_GOING,
    FLAG_SHARD,
    FLAG_REQUIRE_REACHED,
    FLAG_FAULTS,
    FLAG_LAGS,
    FLAG_DOWNTIMES,
    FLAG_ORDERS,
    FLAG_ACROSS_NODES,
    FLAG_TRACE,
    FLAG_STACKS,
    FLAG_BREAK,
    FLAG_WRITE_LOG,
    FLAG_WRITE_SNAPSHOT,
    FLAG_KNOWN,
    FLAG_NAME,
    FLAG_CORPUS,
    FLAG_STRICT,
    FLAG_TIMEOUT,
    FLAG_OUT,
    FLAG_JSON,
    FLAG_JUNIT,
    FLAG_HTML,
    FLAG_MARKDOWN,
    FLAG_HELP,
    FLAG_COUNT
} flag;

#define FLAG(name) (UINT64_C(1) << FLAG_##name)
#define JSON_ALONE (FLAG(JSON) | FLAG(HELP))

typedef struct flags {
    const char *values[FLAG_COUNT]; /* NULL if not given; "" for a switch */
    VECTOR(const char *) settings, logs;
    VECTOR(const char *) operands;
    unsigned engines; /* a bit for each kind */
    unsigned shard, shards;
    strategy strategy;
    uint64_t workload, runs, seed, jobs, faults;
    swept_lengths lags, downtimes;
    double seconds, timeout_seconds;
} flags;

/* `argv[0]` is the subcommand, which takes the `accepted` flags. */
bool flags_parse(flags *flags, int argc, char **argv, uint64_t accepted, problem *problem);
/* Whether the word is a flag whose value is the next word. */
bool flags_value_follows(const char *word);
void flags_print_help(text *out, uint64_t accepted);
void flags_free(flags *flags);

#endif
