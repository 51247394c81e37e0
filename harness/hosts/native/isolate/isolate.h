/* What an isolated node keeps, for the functions that stand in for the C library's. */
#ifndef ISOLATE_ISOLATE_H
#define ISOLATE_ISOLATE_H

#include "blocks.h"

#include <anyorder/host.h>

#include <stdlib.h>

/* Names the stand-in for a function. The build finds them by this prefix. */
#define STAND_IN(name) anyorder_node_##name
#define SAME_AS(function) __attribute__((alias(#function)))

typedef struct isolate {
    ao_node *node;
    void *globals; /* while another node's are in place */
    bool is_fresh; /* its globals are still the program's first */
    blocks heap;
    /* What the C library would keep for the process. */
    struct {
        bool has_seed, has_seed48;
        struct random_data generator;
        int32_t table[32];
        struct drand48_data generator48;
        uint64_t early_draws; /* in constructors, before the node has started */
        bool has_read_options;
        int next_argument; /* optind, while another node's is in place */
        char *rest_of_tokens;
    } library;
} isolate;

/* The node whose memory is entered, or NULL. */
extern isolate *isolate_entered;

/* The same, but NULL comes with a mistake. */
isolate *isolate_required(const char *function);

/* Ends the run, and the process, with a mistake. `subject` is what is not simulated, such as "files are". */
_Noreturn void refuse_call(const char *function, const char *subject, void *caller);

#endif
