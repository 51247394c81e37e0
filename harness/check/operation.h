/* The operations of histories, and their values. */
#ifndef CHECK_OPERATION_H
#define CHECK_OPERATION_H

#include "anyorder/history.h"
#include "sim/world.h"

/* A run has one of each, so equal ones have one address. */
typedef struct datum {
    ao_value value;
    uint64_t hash;
} datum;

const datum *datum_of(ao_world *world, ao_value value) __attribute__((returns_nonnull));

/* A set's or a queue's state is a list of data. */
const datum *datum_of_list(ao_world *world, const datum *const *members, size_t count)
    __attribute__((returns_nonnull));
static inline size_t datum_count(const datum *list) {
    return list->value.size / sizeof(const datum *);
}

typedef struct history {
    ao_history_config config;
    ao_site site;
    const struct specification *specification; /* NULL for the model's own */
    uint64_t *ended;                           /* in the tally */
} history;

/* Where an operation began or ended. */
typedef struct moment {
    uint32_t order; /* among all of the run's */
    uint32_t step;
    int64_t at_us;
} moment;

#define NEVER UINT32_MAX

typedef struct operation {
    const history *history;
    const struct verb *verb; /* NULL under the model's own specification */
    name_id name;
    const datum *key, *arguments[AO_MAX_ARGUMENTS];
    const datum *result; /* NULL if it is not compared */
    uint64_t call_hash;  /* of all of those but the result */
    const ao_node *node;
    ao_site end_site;
    moment begin, end; /* the end's order is NEVER until it has one */
    bool is_refused;
    bool is_optional;       /* as if it had an end, but no known outcome; only to explain a failure */
    struct operation *next; /* on its key */
} operation;

/* "cas(1, 2)", and " -> true" once it has a result. */
void operation_print(text *out, const operation *operation);
void datum_print(text *out, const datum *datum);

#endif
