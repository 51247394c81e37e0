/* Decides the sides of a cut in a sweep, one node at a time. */
#include "sweep/cuts.h"

#include "sim/cut.h"

typedef struct shape {
    uint8_t sides[MOST_NODES_SWEPT_IN_GROUPS];
    bool one_way;
    event *const *spared;
    size_t spared_count;
} shape;

static bool spares_all(const shape *shape) {
    for (size_t at = 0; at < shape->spared_count; at++) {
        uint8_t from = shape->sides[shape->spared[at]->route->from->index],
                to = shape->sides[shape->spared[at]->route->node->index];
        if (from && to && from != to && (from == NEAR_SIDE || !shape->one_way)) return false;
    }
    return true;
}

static bool decide_side(shape *shape, decisions *decisions, size_t node, uint8_t first_side) {
    uint8_t open[FAR_SIDE + 1];
    uint32_t count = 0;
    for (shape->sides[node] = first_side; shape->sides[node] <= FAR_SIDE; shape->sides[node]++)
        if (spares_all(shape)) open[count++] = shape->sides[node];
    if (count) shape->sides[node] = open[decisions_make(decisions, count)];
    return count;
}

bool cuts_decide(const ao_world *world, decisions *decisions, event *const *messages, size_t count,
                 bool in_groups, fault *cut) {
    shape shape = {
        .one_way = !in_groups && decisions_make(decisions, 2), .spared = messages, .spared_count = count - 1};
    const route *stopped = messages[count - 1]->route;
    shape.sides[stopped->from->index] = NEAR_SIDE;
    shape.sides[stopped->node->index] = FAR_SIDE;
    size_t near = 0, nodes = world->nodes->all.count;
    for (size_t at = 0; at < nodes; at++) {
        if (!(shape.sides[at] ? spares_all(&shape)
                              : decide_side(&shape, decisions, at, in_groups ? NEAR_SIDE : OUTSIDE_CUT)))
            return false;
        near += shape.sides[at] == NEAR_SIDE;
    }
    *cut = cut_between(world, shape.sides, shape.one_way);
    return !in_groups || (near > 1 && nodes - near > 1);
}
