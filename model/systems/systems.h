/* The set-up of each system, and what they share: numbered nodes, one stored record and the bug switch. */
#ifndef SYSTEMS_SYSTEMS_H
#define SYSTEMS_SYSTEMS_H

#include <anyorder.h>
#include <string.h>

void cache_setup(ao_world *world);
void cache_workload(ao_world *world);
void chain_setup(ao_world *world);
void election_setup(ao_world *world);
void escrow_setup(ao_world *world);
void escrow_workload(ao_world *world);
void locks_setup(ao_world *world);
void rooms_setup(ao_world *world);
void saga_setup(ao_world *world);
void zones_setup(ao_world *world);
void zones_workload(ao_world *world);

static inline bool planted(const char *bug) {
    return ao_option_has("bug", bug);
}

/* The names of a group's nodes end in 1, 2, 3 and so on, and their ranks are 0, 1, 2. */
static inline int rank_of(const char *name) {
    return name[strlen(name) - 1] - '1';
}

static inline int lesser(int one, int other) {
    return one < other ? one : other;
}

static inline int greater(int one, int other) {
    return one > other ? one : other;
}

/* Sets the node's one timer called `name`, or moves it. */
static inline void restart_timer(ao_node *node, const char *name, int64_t after_us) {
    ao_timer_cancel(node, .name = name);
    ao_timer_set(node, name, .after_us = after_us);
}

/* Commits the node's record. */
static inline void save(ao_node *node, const void *record, size_t size) {
    ao_store_put(node, "record", record, size);
    ao_commit(node);
}

/* Reads it back; false, leaving `record` as it is, if there is none. */
static inline bool load(ao_node *node, void *record, size_t size) {
    const void *stored = ao_store_get(node, "record", NULL);
    if (stored) memcpy(record, stored, size);
    return stored != NULL;
}

/* A field for traces, which rightly depends on order. */
static inline void show(ao_fields *out, const char *name, int64_t value) {
    ao_field_varies(out);
    ao_field_int(out, name, value);
}

#endif
