/* Small worlds and their contracts, drawn from a seed. They use the public API alone. */
#ifndef TESTS_DRAWN_WORLD_H
#define TESTS_DRAWN_WORLD_H

#include <anyorder.h>

enum { MOST_NODES = 5, TYPES = 4, MOST_SEEN = 400, NO_BOUND = -1 };

/* From this seed on, worlds also have redelivery, causal links, clocks, windows, and nodes that come and go.
 */
enum { FIRST_WIDER_WORLD = 5000, MOST_COMMANDS = 3 };

typedef struct drawn_command {
    int node, type;
    int64_t at_us;
    ao_window window; /* just its time, if it has none */
} drawn_command;

typedef struct drawn_contract {
    int nodes;
    unsigned node_flags[MOST_NODES], link_flags[MOST_NODES][MOST_NODES];
    bool ordered[MOST_NODES][MOST_NODES], causal[MOST_NODES][MOST_NODES];
    int64_t latency_us[MOST_NODES][MOST_NODES];
    int64_t horizon_us, max_drops, max_crashes, max_delay_us, max_outage_us; /* or NO_BOUND */
    int64_t max_skew_us, max_drift_percent;
    bool has_changes; /* nodes restart, and start and stop the last one */
    int command_count;
    drawn_command commands[MOST_COMMANDS];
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
    int64_t monotonic_us[MOST_NODES], true_us[MOST_NODES]; /* at each node's last handler */
} seen_list;

extern const char *const node_names[MOST_NODES], *const message_names[TYPES], *const timer_names[TYPES];
extern drawn_contract the_contract; /* of the world that was set up last */

uint64_t draw_below(uint64_t *state, uint64_t bound);
/* About 1 microsecond to `most_us`, on a log scale. */
int64_t draw_time_us(uint64_t *state, int64_t most_us);
void draw_world(ao_world *world, uint64_t seed);
const seen_list *what_was_seen(void);

#endif
