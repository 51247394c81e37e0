/* Deletes faults: in ever smaller stretches, then by kind of target, then one at a time with renumbering. */
#include "shrink/shrinker.h"

static bool delete_stretches(shrinker *shrinker, faults *kept, size_t size) {
    faults candidate = {0};
    bool improved = false;
    for (size_t end = kept->count; end && shrinker_has_budget(shrinker);) {
        size_t start = end - MIN(end, size);
        candidate.count = 0;
        for (size_t at = 0; at < kept->count; at++)
            if (at < start || at >= end) vector_push(candidate, kept->items[at]);
        improved |= shrinker_try(shrinker, &candidate, kept);
        end = MIN(start, kept->count);
    }
    vector_free(candidate);
    return improved;
}

static void renumber(event_id *event, const fault *deleted, bool same_route_only) {
    bool same_route = event_route_hash(event) == event_route_hash(&deleted->event);
    if (same_route && deleted->kind == FAULT_DUPLICATE && event->occurrence == deleted->event.occurrence &&
        event->copy > 1)
        event->copy--;
    else if (event->occurrence > (same_route ? deleted->event.occurrence : 1) &&
             (same_route || !same_route_only))
        event->occurrence--;
}

/* A fault often causes a retry or a second answer. Without it, the events that later faults name come one
 * occurrence sooner: those on its own route, one other, or all. */
static bool delete_and_renumber(shrinker *shrinker, faults *kept, size_t place) {
    faults candidate = {0};
    bool improved = false;
    size_t count = kept->count;
    for (size_t shifted = place; shifted <= count && !improved; shifted++) {
        fault deleted = kept->items[place];
        vector_copy(candidate, *kept);
        for (size_t at = place + 1; at < count; at++) {
            renumber(&candidate.items[at].event, &deleted, shifted != at && shifted != count);
            renumber(&candidate.items[at].until, &deleted, shifted != at && shifted != count);
        }
        vector_remove(candidate, place);
        improved = shrinker_try(shrinker, &candidate, kept);
    }
    vector_free(candidate);
    return improved;
}

bool shrink_by_deleting(shrinker *shrinker, faults *kept) {
    enum { FEW = 16 };
    bool improved = false;
    for (bool again = true; again && shrinker_has_budget(shrinker); improved |= again) {
        again = false;
        for (size_t size = kept->count; size; size = size == 1 ? 0 : (size + 1) / 2)
            again |= delete_stretches(shrinker, kept, size);
        for (size_t place = 0; !again && kept->count <= FEW && place + 1 < kept->count; place++)
            again = delete_and_renumber(shrinker, kept, place);
    }
    return improved;
}
