/* Which of the messages that a sweep orders can affect each other. */
#include "sweep/influence.h"

#include "sim/link.h"
#include "sim/route.h"

_Static_assert(MAX_ORDERED_MESSAGES <= 64, "each message needs a bit");

static bool join(sweep *sweep, uint64_t messages) {
    bool joined = false;
    uint8_t kept = sweep->groups[__builtin_ctzll(messages)];
    for (; messages; messages &= messages - 1) {
        uint8_t ended = sweep->groups[__builtin_ctzll(messages)];
        joined |= ended != kept;
        for (size_t at = 0; at < sweep->message_count; at++)
            if (sweep->groups[at] == ended) sweep->groups[at] = kept;
    }
    return joined;
}

bool influence_join_groups(sweep *sweep, ao_world *world) {
    uint64_t *heard =
        memory_zeroed(world->nodes->all.count * sizeof *heard); /* by node: a bit for each message */
    for (size_t at = 0; at < sweep->message_count; at++)
        heard[sweep->request.across_nodes ? 0
                                          : world_node(world, name_of(sweep->messages[at].node))->index] |=
            UINT64_C(1) << at;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        FOR_EACH(route, world->links->routes) {
            uint64_t news = (*route)->from ? heard[(*route)->from->index] & ~heard[(*route)->node->index] : 0;
            heard[(*route)->node->index] |= news;
            has_spread |= news != 0;
        }
    }
    bool joined = false;
    for (size_t at = 0; at < world->nodes->all.count; at++) joined |= heard[at] && join(sweep, heard[at]);
    free(heard);
    return joined;
}
