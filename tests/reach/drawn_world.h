/* Small worlds and their contracts, drawn from a seed. They use the public API alone. */
#ifndef TESTS_DRAWN_WORLD_H
#define TESTS_DRAWN_WORLD_H

#include <anyorder.h>

enum { MOST_NODES = 5, TYPES = 4, MOST_SEEN = 400, NO_BOUND = -1 };

typedef struct drawn_contract {
    int nodes;
    unsigned node_flags[MOST_NODES], link_flags[MOST_NODES][MOST_NODES];
    bool ordered[MOST_NODES][MOST_NODES];
    int64_t latency_us[MOST_NODES][MOST_NODES];
    int64_t horizon_us, max_drops, max_crashes, max_delay_us, max_outage_us; /* or NO_BOUND */
} drawn_contract;

typedef enum seen_kind { SEEN_MESSAGE, SEEN_TIMER, SEEN_COMMAND, SEEN_START } seen_kind;

/* Every handler that began in a run. */
typedef struct seen_list {
    int count;
    struct seen {
        seen_kind kind;
        int from, node, type, effects;
        int64_t at_us;
    } all[MOST_SEEN];
} seen_list;

extern const char *const node_names[MOST_NODES], *const message_names[TYPES], *const timer_names[TYPES];
extern drawn_contract the_contract; /* of the world that was set up last */

uint64_t draw_below(uint64_t *state, uint64_t bound);
/* About 1 microsecond to `most_us`, on a log scale. */
int64_t draw_time_us(uint64_t *state, int64_t most_us);
void draw_world(ao_world *world, uint64_t seed);
const seen_list *what_was_seen(void);

#endif
