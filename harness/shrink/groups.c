/* Makes the sides of cuts smaller, and one cut of several. */
#include "shrink/groups.h"

static void add_names(text *list, const char *more, const char *but) {
    text name = {0};
    while (list_next(&more, &name))
        if (!list_has(text_string(list), name.bytes, false) && !list_has(but, name.bytes, false))
            text_format(list, "%s%s", list->size ? "," : "", name.bytes);
    text_free(&name);
}

static void add_near_side(text *list, const fault *cut, const char *but) {
    add_names(list, name_text(cut->event.node), but);
    add_names(list, name_text(cut->companions), but);
}

/* Empties both lists. An empty far side is all the rest. */
static fault with_sides(fault cut, text *near, text *far) {
    const char *rest = text_string(near);
    text first = {0};
    cut.event.node = list_next(&rest, &first) ? name_of(first.bytes) : 0;
    cut.companions = name_of(rest + (*rest == ','));
    cut.peers = name_of(text_string(far));
    text_free(&first);
    text_free(near);
    text_free(far);
    return cut;
}

static bool try_cut(shrinker *shrinker, size_t place, fault cut) {
    return cut.event.node && shrinker_try_replacing(shrinker, place, cut);
}

/* The node is taken out of the cut, or else put on its far side. */
static bool try_without(shrinker *shrinker, size_t place, const char *name) {
    fault cut = shrinker->best.faults.items[place];
    for (int crosses = 0; crosses <= (cut.peers != 0); crosses++) {
        text near = {0}, far = {0};
        add_near_side(&near, &cut, name);
        add_names(&far, name_text(cut.peers), name);
        if (crosses) add_names(&far, name, "");
        if (try_cut(shrinker, place, with_sides(cut, &near, &far))) return true;
    }
    return false;
}

static bool shrink_cut(shrinker *shrinker, size_t place) {
    fault cut = shrinker->best.faults.items[place], both_ways = cut;
    both_ways.one_way = false;
    text all = {0}, name = {0};
    add_near_side(&all, &cut, "");
    add_names(&all, name_text(cut.peers), "");
    bool improved = try_cut(shrinker, place, both_ways);
    for (const char *rest = all.bytes; !improved && list_next(&rest, &name);)
        improved = try_without(shrinker, place, name.bytes);
    text_free(&all);
    text_free(&name);
    return improved;
}

bool shrink_groups(shrinker *shrinker) {
    for (size_t at = 0; at < shrinker->best.faults.count; at++)
        if (shrinker->best.faults.items[at].kind == FAULT_CUT && shrink_cut(shrinker, at)) return true;
    return false;
}

/* From the first start to the last end, against their far sides and against all the rest. */
void groups_list_merged(const faults *removed, faults *found) {
    for (int against_all = 0; against_all < 2; against_all++) {
        text near = {0}, far = {0};
        int64_t from_us = INT64_MAX, until_us = 0;
        FOR_EACH(cut, *removed) {
            if (cut->kind != FAULT_CUT) continue;
            add_near_side(&near, cut, text_string(&far));
            if (!against_all) add_names(&far, name_text(cut->peers), text_string(&near));
            from_us = MIN(from_us, cut->at_us);
            until_us = MAX(until_us, cut->at_us + cut->length_us);
        }
        if (near.size)
            vector_push(
                *found,
                with_sides((fault){.kind = FAULT_CUT, .at_us = from_us, .length_us = until_us - from_us},
                           &near, &far));
    }
}
