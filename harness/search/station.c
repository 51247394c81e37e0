/* Setting a station up, finding it, and posting to it. */
#include "search/station.h"

#include "worker/child.h"

#include <stdio.h>
#include <string.h>

size_t station_size(const text *base) {
    return sizeof(station) + base->size + 1;
}

void station_fill(station *station, const text *base) {
    station->base_size = base->size;
    station->max_runs = UINT64_MAX;
    memcpy(station->base, text_string(base), base->size);
}

static station *inherited;

static void report_fatal(const char *message) {
    snprintf(inherited->fatal_message, sizeof inherited->fatal_message, "%s", message);
}

station *station_inherit(void) {
    const char *descriptor = getenv(STATION_VARIABLE);
    if (!descriptor) return NULL;
    inherited = page_open((int)strtol(descriptor, NULL, 10)).bytes;
    fatal_listen(report_fatal);
    limit_own_memory();
    return inherited;
}

static uint64_t place_of(const suspect *suspect) {
    const verdict *verdict = &suspect->verdict;
    if (verdict->status == VERDICT_PASS) return suspect->was_silent;
    return hash_text(
        verdict->property,
        hash_text(verdict->file, hash_pair((uint64_t)verdict->line, verdict->kind + 16 * verdict->status)));
}

void station_post(station *station, unsigned fault_classes) {
    uint64_t place = place_of(&station->current), signature = hash_pair(place, fault_classes);
    unsigned count = MIN(station->sighting_count, MAX_SIGHTINGS), at = 0;
    /* Once they are all in use, the last one takes whatever else comes. */
    while (at < MIN(count, MAX_SIGHTINGS - 1) && station->sightings[at].signature != signature) at++;
    sighting *sighting = &station->sightings[at];
    if (!sighting->has_sample) {
        sighting->place = place;
        sighting->signature = signature;
        sighting->sample = station->current;
        sighting->has_sample = true;
    }
    sighting->count++;
    station->sighting_count = MAX(count, at + 1);
    station->running = station->current.was_silent = station->current.was_killed = false;
    if (!station->keeps_going) station->done = true;
}
