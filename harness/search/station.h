/* The page that an engine's process shares with the campaign that started it. It outlives the engine. */
#ifndef SEARCH_STATION_H
#define SEARCH_STATION_H

#include "check/tally.h"
#include "search/mutate.h"
#include "sim/verdict.h"

#include <stdatomic.h>

#define STATION_VARIABLE "ANYORDER_STATION" /* holds the page's descriptor */
#define RANDOM_ENGINE_ARGUMENT "--internal-random-engine"

enum { MAILBOX_SIZE = 16 };

/* An input that did not pass, or that was running when the process died. */
typedef struct suspect {
    verdict verdict; /* a pass if the process died */
    uint64_t run;
    size_t size;
    uint8_t bytes[MAX_INPUT_SIZE];
} suspect;

typedef struct station {
    /* From the campaign. */
    uint64_t seed, max_runs;
    strategy strategy;
    bool keeps_going;
    atomic_bool stop;
    atomic_uint taken;

    /* From the engine. */
    atomic_bool done; /* it has made its runs, or must wait for the campaign */
    atomic_bool running;
    atomic_uint posted;
    progress progress;
    char cut_off_message[512];
    char fatal_message[512];
    suspect current;
    suspect mailbox[MAILBOX_SIZE];
    tally tally;

    size_t base_size;
    char base[]; /* the base schedule as text */
} station;

#endif
