/* The page that an engine's process shares with the campaign that started it. It outlives the engine. */
#ifndef SEARCH_STATION_H
#define SEARCH_STATION_H

#include "check/tally.h"
#include "search/input.h"
#include "search/mutate.h"
#include "sim/world.h"

#include <stdatomic.h>

#define STATION_VARIABLE "ANYORDER_STATION" /* holds the page's descriptor */
#define RANDOM_ENGINE_ARGUMENT "--internal-random-engine"

enum { MAX_SIGHTINGS = 256 };

/* An input that did not pass, or that was running when the process died or fell silent. */
typedef struct suspect {
    verdict verdict;             /* a pass in those two cases */
    bool was_silent, was_killed; /* by something else, so that it may well pass */
    uint64_t run;
    size_t size;
    uint8_t bytes[MAX_INPUT_SIZE];
} suspect;

/* The suspects that look alike before they are shrunk. Each sighting holds one sample at a time, so that a
 * frequent failure cannot crowd out a rare one. */
typedef struct sighting {
    uint64_t place;     /* a hash of the kind, the property and the line */
    uint64_t signature; /* of those, and the classes of fault that fired */
    atomic_uint_least64_t count;
    atomic_bool has_sample; /* the engine sets it, and the campaign clears it */
    suspect sample;
} sighting;

typedef struct station {
    /* From the campaign. */
    uint64_t seed, max_runs;
    strategy strategy;
    bool keeps_going;
    atomic_bool stop;

    /* From the engine. */
    atomic_bool done; /* it has made its runs, or must wait for the campaign */
    atomic_bool running;
    progress progress;
    char cut_off_message[512];
    char fatal_message[512];
    suspect current;
    atomic_uint sighting_count;
    sighting sightings[MAX_SIGHTINGS];
    tally tally;
    uint8_t features[FEATURE_COUNT]; /* that sampled runs have had, while it keeps going */

    size_t base_size;
    char base[]; /* the base schedule as text */
} station;

/* A station for a base schedule, in zeroed memory of station_size(). */
size_t station_size(const text *base);
void station_fill(station *station, const text *base);
/* The one that the environment names, or NULL. */
station *station_inherit(void);
/* Counts `current` as a suspect. The campaign may call it too, while no engine is running. */
void station_post(station *station, unsigned fault_classes);

/* The same for a run that did not end in time. */
static inline void station_post_silence(station *station) {
    verdict_clear(&station->current.verdict);
    station->current.was_silent = true;
    station_post(station, 0);
}

#endif
