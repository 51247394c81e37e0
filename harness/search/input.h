/* Fuzz bytes, as fixed-width records. Every byte string is valid, and the empty one is the reference run.
 * docs/search.md describes them. */
#ifndef SEARCH_INPUT_H
#define SEARCH_INPUT_H

#include <stddef.h>
#include <stdint.h>

enum { GENE_SIZE = 12, MAX_GENES = 128, MAX_INPUT_SIZE = GENE_SIZE * MAX_GENES };

/* A record's first byte, modulo their count. */
typedef enum gene_kind {
    GENE_CONTEXT, /* `detail` and `length` pick the scenario; `value` is the workload seed */
    GENE_NOISE,   /* from here on, draw faults with recipe `length` of the profile `detail`, and the seed
                     `value` */
    GENE_PERMUTE, /* the next 2 + `detail` % 7 arrivals at this node come in order number `value` */
    GENE_HOLD,    /* this message comes after the next 1 + `detail` % 4 at its node */
    GENE_LAG,
    GENE_DROP,
    GENE_DUPLICATE,
    GENE_PAUSE, /* these three start soon after this arrival, at a node that `value` picks */
    GENE_CUT,
    GENE_CRASH,
    GENE_CRASH_BEFORE_HANDLER,
    GENE_CRASH_AFTER_EFFECT,
    GENE_LATE_TIMER,
    GENE_MAYBE,
    GENE_KINDS
} gene_kind;

/* One record. It is called a gene to keep it apart from the records of a trace. */
typedef struct gene {
    gene_kind kind;
    uint8_t detail;
    uint16_t length;   /* on a log scale, from half a link's latency to the horizon */
    uint32_t position; /* a fraction of twice as many points as the reference run has of its kind */
    uint32_t value;
} gene;

typedef struct input {
    size_t count;
    gene genes[MAX_GENES];
} input;

/* A partial record at the end, and records past the limit, are ignored. */
void input_decode(input *input, const void *bytes, size_t size);
/* Writes as many records as fit, and returns their size. */
size_t input_encode(const input *input, void *bytes, size_t room);
/* The first context record, or a zeroed one. */
gene input_context(const input *input);

static inline size_t gene_scenario(const gene *context, size_t scenario_count) {
    return ((size_t)context->length << 8 | context->detail) % scenario_count;
}

#endif
