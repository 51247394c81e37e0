/* The page that an engine's process shares with the campaign that started it. It outlives the engine. */
#ifndef SEARCH_ENGINE_PAGE_H
#define SEARCH_ENGINE_PAGE_H

#include "check/tally.h"
#include "search/input.h"
#include "search/mutate.h"
#include "sim/trace.h"
#include "sim/verdict.h"

#include <semaphore.h>
#include <stdatomic.h>

#define ENGINE_PAGE_VARIABLE "ANYORDER_ENGINE_PAGE" /* holds the page's descriptor */
#define RANDOM_ENGINE_ARGUMENT "--internal-random-engine"

enum { MAX_SUSPECT_GROUPS = 256, SUSPECT_QUEUE_SIZE = 16, MAX_NEWS = 128 };

/* An input that did not pass, or that was running when the process died or fell silent. */
typedef struct suspect {
    verdict verdict;             /* a pass in those two cases */
    bool was_silent, was_killed; /* by something else, so that it may well pass */
    bool is_overlong;            /* it had lasted far longer than the other runs */
    unsigned copy_from; /* if it is in the queue as well as in a group, 1 + the place of that group */
    uint64_t run;
    size_t size;
    uint8_t bytes[MAX_INPUT_SIZE];
} suspect;

/* The suspects that look alike before they are shrunk. Each suspect group holds one sample at a time, so that
 * a frequent failure cannot crowd out a rare one. */
typedef struct suspect_group {
    uint64_t place;     /* a hash of the kind, the property and the line */
    uint64_t signature; /* of those, and the classes of fault that fired */

    atomic_uint_least64_t count;
    atomic_bool has_sample; /* the engine sets it, and the campaign clears it */
    suspect sample;
} suspect_group;

/* For an engine that takes turns with another. Work is about a step. */
typedef struct turn {
    atomic_uint_least64_t last_work, last_run; /* it is over at either */
    uint64_t work, runs_elsewhere;
    uint64_t discoveries; /* its own inputs that have reached new code in this turn */
    atomic_bool is_over;
    sem_t next;
} turn;

/* The latest inputs that did something new in the plain build, on their way to the one that looks. */
typedef struct news {
    size_t added, taken; /* ever */
    struct {
        size_t size;
        uint8_t bytes[MAX_INPUT_SIZE];
    } inputs[MAX_NEWS];
} news;

typedef struct engine_page {
    /* From the campaign. */
    uint64_t seed, max_runs;
    strategy strategy;
    bool explores;
    bool keeps_going;
    bool keeps_workload;      /* that of the base, even if it is 0 */
    uint64_t queued_failures; /* failure_bit() of each pin */
    atomic_bool stop;
    atomic_bool has_slow_suspects; /* so the queue takes one at a time */
    atomic_bool has_long_runs;     /* so the pulse is worth its cost in every run */

    /* From the engine. */
    atomic_bool done; /* it has made its runs, or must wait for the campaign */
    atomic_bool running;
    volatile uint64_t pulse;
    progress progress;
    bool reference_was_cut_off;
    char cut_off_message[512];
    char fatal_message[512];
    suspect current;
    atomic_uint group_count;
    suspect_group groups[MAX_SUSPECT_GROUPS];
    /* Each suspect that may be a pin's must be followed up, so the engine waits while this is full. */
    suspect queue[SUSPECT_QUEUE_SIZE];
    atomic_uint queued, taken; /* ever; the campaign counts the second */
    tally tally;
    uint8_t features[FEATURE_COUNT]; /* that sampled runs have had, while it keeps going */

    /* Between turns these are the campaign's. */
    turn turn;
    news news;

    size_t base_size;
    char base[]; /* the base schedule as text */
} engine_page;

/* An engine page for a base schedule, in zeroed memory of engine_page_size(). */
size_t engine_page_size(const text *base);
void engine_page_fill(engine_page *shared, const text *base);
/* The one that the environment names, or NULL. */
engine_page *engine_page_inherit(void);
/* One of 64, the same for all failures that the engine cannot tell from this one. */
uint64_t failure_bit(failure_kind kind, const char *property);
/* Counts `current` as a suspect. The campaign may call it too, while no engine is running. */
void engine_page_post(engine_page *shared, unsigned fault_classes);

/* Waits while it is the other engine's turn. False if they have made their runs. */
bool engine_page_await_turn(engine_page *shared);
/* Ends that wait. */
void engine_page_resume(engine_page *shared);

void engine_page_add_news(engine_page *shared); /* `current` */
void engine_page_pass_news(engine_page *from, engine_page *to);
/* Returns the size of the input, or 0. So that an engine also tries its own, every other run has none. */
size_t engine_page_take_news(engine_page *shared, uint8_t *bytes, size_t room);

/* The same for a run that did not end in time. */
static inline void engine_page_post_silence(engine_page *shared) {
    verdict_clear(&shared->current.verdict);
    shared->current.was_silent = true;
    engine_page_post(shared, 0);
}

#endif
