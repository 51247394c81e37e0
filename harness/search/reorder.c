/* Changes the order of arrivals at a node by holding messages for others that are yet to come. */
#include "search/reorder.h"

#include "sim/inject.h"

/* Each message waits for the one ranked just before it. Returns whether more are to come. */
static bool place(permutation *permutation, ao_world *world, event *message) {
    unsigned rank = permutation->ranks[permutation->seen++];
    permutation->messages[rank] = event_refer(message);
    event *follower = rank + 1 < permutation->size ? event_follow(permutation->messages[rank + 1]) : NULL;
    if (follower) inject_hold_until(world, follower, message);
    if (rank) {
        event *leader = event_follow(permutation->messages[rank - 1]);
        bool is_gone = permutation->messages[rank - 1].event && !leader;
        if (!is_gone && inject_hold(world, message) && leader) inject_hold_until(world, message, leader);
    }
    return permutation->seen < permutation->size;
}

void reorder_see(reorder *reorder, ao_world *world, point_kind kind, event *event) {
    const ao_node *node = event->route->node;
    for (size_t at = reorder->overtaking_count; at--;) {
        overtaking *overtaking = &reorder->overtakings[at];
        if (overtaking->node != node || overtaking->counted != kind || --overtaking->left) continue;
        struct event *held = event_follow(overtaking->held);
        if (held) inject_hold_until(world, held, event);
        *overtaking = reorder->overtakings[--reorder->overtaking_count];
        reorder->watching[kind]--;
    }
    for (size_t at = kind == POINT_ARRIVAL ? reorder->permutation_count : 0; at--;) {
        if (reorder->permutations[at].node != node || place(&reorder->permutations[at], world, event))
            continue;
        reorder->permutations[at] = reorder->permutations[--reorder->permutation_count];
        reorder->watching[kind]--;
    }
}

void reorder_overtake(reorder *reorder, ao_world *world, event *message, point_kind counted, unsigned count) {
    if (reorder->overtaking_count == MAX_OVERTAKINGS || !inject_hold(world, message)) return;
    reorder->overtakings[reorder->overtaking_count++] =
        (overtaking){event_refer(message), message->route->node, counted, count};
    reorder->watching[counted]++;
}

void reorder_permute(reorder *reorder, ao_world *world, event *message, unsigned size, uint32_t number) {
    for (size_t at = 0; at < reorder->permutation_count; at++)
        if (reorder->permutations[at].node == message->route->node) return;
    if (reorder->permutation_count == MAX_PERMUTATIONS) return;
    permutation *made = &reorder->permutations[reorder->permutation_count++];
    reorder->watching[POINT_ARRIVAL]++;
    *made = (permutation){.node = message->route->node, .size = size};
    /* The number's digits in the factorial base are the swaps of a shuffle. */
    for (unsigned at = 0; at < size; number /= ++at) {
        unsigned other = at - number % (at + 1);
        made->ranks[at] = made->ranks[other];
        made->ranks[other] = (uint8_t)at;
    }
    place(made, world, message);
}
