/* The state of a scripted test, and how its verbs begin and end. */
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "check/trial.h"
#include "script/pattern.h"

#include <anyorder/script.h>
#include <sys/types.h>

/* A fault that waits for matching messages. */
typedef struct rule {
    fault_kind kind;
    pattern pattern;
    unsigned left, used;
    int64_t length_us;
    ao_site site;
} rule;

typedef struct forced_draw {
    ao_node *node;
    name_id stream;
    ao_site site;
} forced_draw;

struct ao_script {
    ao_script_config config;
    ao_site site; /* of the verb that is running */
    ao_site opened;
    pid_t process;   /* that opened it */
    ao_script *next; /* among those that are open */
    bool has_stopped, has_finished, has_own_inputs, is_running;
    bool has_restarted; /* so a crash that ends early may be its own doing */
    verdict verdict;
    runner runner;
    trial trial;
    ao_world *world;
    context inputs; /* the commands that it gave */
    VECTOR(rule) rules;
    VECTOR(event_reference) held;
    VECTOR(ao_site) fault_sites; /* by given fault */
    VECTOR(forced_draw) draws;
    VECTOR(const field **) snapshots;
    const pattern *awaited;
    unsigned awaited_count;
    event_id last_event;
    arena arena;
    text report;
};

/* Makes the script's world the current one. False if the script has stopped. */
bool script_enter(ao_script *script);
/* The same for a verb that changes the run, which a finished script or a running handler must not use. */
bool script_begin_verb(ao_script *script);
/* Reports any verdict that the world has come to. False if the script has stopped. */
bool script_end_verb(ao_script *script);
/* Reports a failure with the last steps, and stops the script. It may not return. */
void script_fail(ao_script *script, ao_site site, const char *format, ...) PRINTF(3, 4);
void report_failure_to(const ao_script_config *config, ao_site site, const char *report);
/* The context that the config names. */
bool script_context(const ao_script_config *config, context *context, problem *problem);
/* Between these two, a script that is still unfinished when the process exits makes that a failure. */
void script_watch(ao_script *script);
void script_forget(ao_script *script);
void script_choose(void *script, point_kind kind, event *event);

#endif
