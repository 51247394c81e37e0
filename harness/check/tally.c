/* Counts by name over many runs. */
#include "check/tally.h"

#include "sim/contract.h"
#include "sim/fault_state.h"
#include "sim/link.h"

#include <stdio.h>

uint64_t *tally_counter(tally *tally, tally_kind kind, const char *name) {
    static uint64_t unread;
    if (!tally) return &unread;
    uint64_t hash = hash_text(name, kind);
    for (size_t at = 0; at < tally->count; at++)
        if (tally->entries[at].hash == hash) return &tally->entries[at].count;
    if (tally->count == MAX_TALLIES) return NULL;
    tally_entry *entry = &tally->entries[tally->count];
    *entry = (tally_entry){.kind = kind, .hash = hash};
    snprintf(entry->name, sizeof entry->name, "%s", name);
    tally->count++;
    return &entry->count;
}

void tally_add(tally *total, const tally *more) {
    for (size_t at = 0; at < MIN(more->count, MAX_TALLIES); at++) {
        uint64_t *counter = tally_counter(total, more->entries[at].kind, more->entries[at].name);
        if (counter) *counter += more->entries[at].count;
    }
}

void progress_add(progress *total, const progress *more) {
    total->runs += more->runs;
    total->deliveries += more->deliveries;
    total->cut_off += more->cut_off;
    total->sanitized_runs += more->sanitized_runs;
    total->command_lists += more->command_lists;
    FOR_EACH_FAULT_KIND(kind) total->faults_fired[kind] += more->faults_fired[kind];
    total->allowed |= more->allowed;
    total->has_fields |= more->has_fields;
}

bool progress_has_faults(const progress *progress) {
    FOR_EACH_FAULT_KIND(kind)
        if (progress->faults_fired[kind]) return true;
    return false;
}

bool progress_is_of_commands(const progress *progress) {
    return progress->command_lists && !progress->deliveries && !progress_has_faults(progress);
}

void progress_add_world(progress *progress, const ao_world *world) {
    progress->allowed |= world->contract->allowed;
    FOR_EACH(node, world->nodes->all) progress->has_fields |= (*node)->config.fields != NULL;
}

void progress_add_run(progress *progress, const ao_world *world) {
    progress->deliveries += world->run.deliveries;
    FOR_EACH(fault, world->faults->fired) progress->faults_fired[fault_kind_counted(fault->kind)]++;
}
