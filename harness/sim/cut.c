/* The two sides of a cut: from its line's lists to an array, and back. */
#include "sim/cut.h"

#include <string.h>

/* A longer far side that is all the rest is written as a star. */
enum { MOST_PEERS_NAMED = 8 };

static void place_on_side(ao_world *world, uint8_t *sides, name_id list, uint8_t side) {
    const ao_node *named = world_node(world, list);
    if (named) sides[named->index] = side;
    text item = {0};
    for (const char *rest = name_text(list); !named && list_next(&rest, &item);) {
        const ao_node *listed = world_node(world, name_of(item.bytes));
        if (listed) sides[listed->index] = side;
        for (size_t at = 0; !listed && at < world->nodes->all.count; at++)
            if (list_has(item.bytes, world->nodes->all.items[at]->config.name, true)) sides[at] = side;
    }
    text_free(&item);
}

const uint8_t *cut_sides(ao_world *world, const fault *cut) {
    size_t count = world->nodes->all.count;
    uint8_t *sides =
        memset(arena_take(&world->for_run.arena, count), cut->peers ? OUTSIDE_CUT : FAR_SIDE, count);
    place_on_side(world, sides, cut->peers, FAR_SIDE);
    place_on_side(world, sides, cut->companions, NEAR_SIDE);
    sides[world_node(world, cut->event.node)->index] = NEAR_SIDE;
    return sides;
}

static name_id list_side(const ao_world *world, const uint8_t *sides, uint8_t side, size_t first) {
    text names = {0};
    for (size_t at = first; at < world->nodes->all.count; at++)
        if (sides[at] == side)
            text_format(&names, "%s%s", names.size ? "," : "", world->nodes->all.items[at]->config.name);
    name_id list = name_of(names.bytes);
    text_free(&names);
    return list;
}

fault cut_between(const ao_world *world, const uint8_t *sides, bool one_way) {
    size_t counts[FAR_SIDE + 1] = {0}, first = 0;
    FOR_EACH(node, world->nodes->all) counts[sides[(*node)->index]]++;
    uint8_t near = !one_way && counts[FAR_SIDE] < counts[NEAR_SIDE] ? FAR_SIDE : NEAR_SIDE,
            far = NEAR_SIDE + FAR_SIDE - near;
    while (sides[first] != near) first++;
    bool is_all_the_rest = !counts[OUTSIDE_CUT] && counts[far] > (counts[near] == 1 ? 1 : MOST_PEERS_NAMED);
    return (fault){.kind = FAULT_CUT,
                   .event.node = world->nodes->all.items[first]->name,
                   .companions = list_side(world, sides, near, first + 1),
                   .peers = is_all_the_rest ? 0 : list_side(world, sides, far, 0),
                   .one_way = one_way};
}
