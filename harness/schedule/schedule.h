/* A schedule: the context of a run, and the faults that fire in it. */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "base/json.h"
#include "schedule/failure_kind.h"
#include "schedule/fault.h"

#include <anyorder.h>

enum { FORMAT_VERSION = 2 /* the highest that can be read */, MAX_SETTINGS = 1000 };

/* The time of a checkpoint that is compared when the run is over. */
#define AT_END INT64_MAX

typedef struct argument {
    name_id name;
    json_type type;
    int64_t number;
    const char *text; /* NULL also for a string with a NUL in it */
} argument;

/* An outside input or, with no type, a checkpoint: what a live system's node held at that point. */
typedef struct command {
    name_id node, type;
    int64_t at_us;
    const char *json; /* the arguments; or a checkpoint's fields, or NULL if it has a digest */
    size_t json_size;
    const argument *arguments;
    size_t argument_count;
    uint64_t digest;
    ao_site site;
    bool is_from_file; /* a log or a schedule, and not the model */
    bool has_window;
    ao_window window;
} command;
typedef VECTOR(command) commands;

typedef struct setting {
    name_id key;
    const char *value;
} setting;

/* A key that is in a node's store before the run starts. */
typedef struct stored {
    name_id node;
    const char *key;
    const void *value; /* followed by a NUL byte */
    size_t size;
    ao_site site;
} stored;

/* How the timestamps of command logs become times. All logs of one context share it. */
typedef struct log_clock {
    bool is_set, has_zone;
    int64_t origin_us; /* the reading that stands for time 0 */
} log_clock;

/* A zeroed context is empty. */
typedef struct context {
    const char *file; /* that it and its faults were read from, or NULL */
    name_id model, scenario;
    unsigned rules;
    uint64_t rules_hash;  /* or 0 */
    bool has_other_rules; /* than the model has, by the hash that it came with */
    uint64_t workload;
    VECTOR(setting) settings; /* sorted by key */
    bool own_commands;        /* otherwise the scenario lists them */
    commands commands;        /* sorted by time, once context_sort() has run */
    bool has_windows;
    VECTOR(stored) snapshot;
    log_clock clock;
    arena arena;
} context;

typedef enum expectation_kind { EXPECT_PASS, EXPECT_FAIL, EXPECT_DIGEST } expectation_kind;

typedef struct expectation {
    expectation_kind kind;
    failure_kind failure;
    name_id property;
    uint64_t digest;
} expectation;

typedef struct schedule {
    context context;
    faults faults;
    expectation expect;
    text comments; /* of the file that it was read from, one a line */
} schedule;

void time_print(text *out, int64_t at_us); /* of a command */
/* What is wrong with its window, or NULL. */
const char *command_window_flaw(const command *command);
bool stored_is_text(const stored *stored);

/* An empty value unsets the key. */
void context_set(context *context, const char *key, const char *value);
/* From "KEY=VALUE;KEY=VALUE", or NULL. */
bool context_set_all(context *context, const char *settings, problem *problem);
const char *context_setting(const context *context, name_id key);
/* Adds the command, or checkpoint, with a copy of `json`: an object, or NULL for none. */
void context_add_command(context *context, command command, json_t *json);
void context_copy_command(context *context, const command *original);
void context_add_stored(context *context, stored stored);
void context_sort(context *context);
/* `to` is emptied first, and shares nothing with `from` but the sites' files. */
void context_copy(context *to, const context *from);
void context_empty(context *context);
void context_free(context *context);

void schedule_copy(schedule *to, const schedule *from);
void schedule_free(schedule *schedule);

#endif
