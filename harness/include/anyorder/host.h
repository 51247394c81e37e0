/* What a language host or an adapter needs beyond anyorder.h. */
#ifndef ANYORDER_HOST_H
#define ANYORDER_HOST_H

#include <anyorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calendar time at which every run starts: 2024-01-01 00:00 UTC. */
#define AO_EPOCH_US AO_SECONDS(1704067200)

/* The command-line tool for a model. It returns the exit status. The tool runs model code in child processes,
 * which it starts as the same program with other arguments and the same environment. */
int ao_main(const ao_model *model, int argc, char **argv);

/* Memory that a node keeps outside its state and heap. All members may be NULL. */
typedef struct ao_memory {
    void (*enter)(ao_node *node, void *user); /* before any call into the node's code */
    void (*leave)(ao_node *node, void *user); /* after it */
    void (*reset)(ao_node *node, void *user); /* before each run, and at a crash; the heap is still whole */
    void *user;
} ao_memory;
/* Adds hooks during set-up. A node may have several: they enter in this order and leave in reverse. */
void ao_add_memory(ao_node *node, ao_memory memory);

/* Calls `visit` with the node's memory entered, so that a check can read it. False if the node is down. */
bool ao_visit(ao_node *node, void (*visit)(ao_node *node, void *argument), void *argument);

/* Has `release` called when the world is destroyed, latest first. */
void ao_on_destroy(ao_world *world, void (*release)(void *user), void *user);

/* The world that is being set up or run, or NULL. */
ao_world *ao_current_world(void);

/* A copy of `name` that lasts as long as the process and, like a literal, costs no lookup. */
const char *ao_intern(const char *name);

/* Like realloc(), for memory that is no node's. If there is none, the process ends with exit status 2. */
void *ao_allocate(void *block, size_t size) __attribute__((returns_nonnull));

/* Whether what the running code does counts: false once a crash has cut it short, or the run has ended. */
bool ao_counts(void);

/* The keys that --set or a file gave, by position; NULL past the last. */
const char *ao_option_key(size_t index);

/* Whether this run keeps a trace, so that finding a call's file and line is worth its cost. A site's file
 * must stay valid until the run ends. */
bool ao_tracing(void);

/* Whether an engine collects ao_feature() and ao_cover() in this run. */
bool ao_guided(void);

/* Marks a place in hosted code, given as any well-mixed hash, as covered. */
void ao_cover(uint64_t place);

typedef enum ao_ending {
    AO_DIED,   /* a `crash` finding, such as an uncaught error */
    AO_HUNG,   /* a `hang` finding */
    AO_MISTAKE /* the model misused the host: exit status 2, and `property` is ignored */
} ao_ending;
/* Ends the run once the running callback returns. The first ending or failure of a run stands. */
void ao_end_run(ao_site site, ao_ending ending, const char *property, const char *format, ...)
    AO_PRINTF(4, 5);

/* The one of `count` names that `wrong` is most likely a slip for, or NULL if there are none. */
const char *ao_nearest(const char *wrong, const char *const *names, size_t count);

#ifdef __cplusplus
}
#endif

#endif
