/* A depth-first search for an order, as Wing and Gong's with Lowe's memory of where it has been. The next
 * operation can be any that began before the first end among those left.
 *
 * Unknown outcomes are what makes it slow, as each stays a candidate for ever. So they are tried last; of
 * equal ones only the earliest is; and a position is not entered if the search has been there with some of
 * them still to spare. An operation that only observes is taken as soon as it fits, with no alternative. */
#include "check/linearize.h"

#include "base/hash.h"
#include "check/specification.h"

#include <stdlib.h>
#include <string.h>

enum { MEMBERS_IN_A_STEP = 8, MAX_SEARCH_MEMORY = MAX_RUN_MEMORY / 4 };

typedef struct entry {
    const operation *operation;
    struct entry *previous, *next; /* among those left */
    const struct entry *twin;      /* the unknown one before it with the same call */
    uint32_t bit;                  /* of an unknown one */
    bool is_taken, only_observes;
} entry;

typedef enum stage { FRESH, ENDED_ONES, PASSING_OVER, UNKNOWN_ONES, EXHAUSTED } stage;

typedef struct frame {
    const datum *state;
    entry *due;   /* the one that ends first, among those left */
    entry *tried; /* last, in this stage; the frame above has taken it */
    stage stage;
} frame;

/* The unknown operations that had been taken, on one visit to a position. */
typedef struct visit_mask {
    struct visit_mask *next;
    uint64_t words[];
} visit_mask;

typedef struct search {
    ao_world *world;
    order_search *request;
    table *visited;
    arena arena;
    entry ended, unknown; /* the heads of two rings */
    uint64_t taken_hash;  /* of the ended ones */
    uint64_t *mask;
    size_t words;
    VECTOR(frame) frames;
} search;

static bool has_ended(const entry *entry) {
    return entry->operation->end.order != NEVER;
}

static void append(entry *head, entry *added) {
    added->previous = head->previous;
    added->next = head;
    head->previous = head->previous->next = added;
}

static void list_entries(search *search) {
    uint32_t unknown = 0;
    search->ended.previous = search->ended.next = &search->ended;
    search->unknown.previous = search->unknown.next = &search->unknown;
    for (const operation *each = search->request->first; each && each->begin.order < search->request->until;
         each = each->next) {
        bool is_firm = each->end.order != NEVER && !each->is_optional;
        search->request->steps_left--;
        if (each->is_refused || (!is_firm && operation_only_observes(each))) continue;
        entry *added = arena_zeroed(&search->arena, sizeof *added);
        added->operation = each;
        added->only_observes = operation_only_observes(each);
        append(has_ended(added) ? &search->ended : &search->unknown, added);
        if (has_ended(added)) continue;
        void **latest = table_place(search->visited, each->call_hash);
        added->twin = *latest;
        added->bit = unknown++;
        *latest = added;
    }
    table_empty(search->visited);
    search->words = (unknown + 63) / 64;
    search->mask = arena_zeroed(&search->arena, search->words * sizeof *search->mask);
}

/* Entries are put back in the reverse order of their taking. */
static void toggle(search *search, entry *entry) {
    entry->is_taken = !entry->is_taken;
    entry->previous->next = entry->is_taken ? entry->next : entry;
    entry->next->previous = entry->is_taken ? entry->previous : entry;
    if (has_ended(entry))
        search->taken_hash ^= hash_mix(entry->operation->begin.order + GOLDEN_RATIO);
    else
        search->mask[entry->bit / 64] ^= UINT64_C(1) << entry->bit % 64;
}

static bool is_new_position(search *search, const datum *state) {
    void **place = table_place(search->visited, hash_pair(search->taken_hash, state->hash));
    for (const visit_mask *visit = *place; visit; visit = visit->next) {
        size_t at = 0;
        while (at < search->words && !(visit->words[at] & ~search->mask[at])) at++;
        if (at == search->words) return false;
        search->request->steps_left--;
    }
    visit_mask *added = arena_take(&search->arena, sizeof *added + search->words * sizeof *search->mask);
    added->next = *place;
    memcpy(added->words, search->mask, search->words * sizeof *search->mask);
    *place = added;
    return true;
}

/* NULL if all that must be explained is. */
static entry *find_due(search *search) {
    entry *due = NULL;
    for (entry *each = search->ended.next;
         each != &search->ended && (!due || each->operation->begin.order < due->operation->end.order);
         each = each->next)
        if (!due || each->operation->end.order < due->operation->end.order) due = each;
    return due && due->operation->end.order <= search->request->until ? due : NULL;
}

/* The state after it, or NULL if it would have had another result. */
static const datum *apply(search *search, const entry *entry, const datum *state) {
    const operation *operation = entry->operation;
    search->request->steps_left -= 1 + (int64_t)(datum_count(state) / MEMBERS_IN_A_STEP);
    transition made = specification_step(search->world, operation, state);
    return !operation->result || operation->is_optional || made.result == operation->result ? made.state
                                                                                            : NULL;
}

/* The next in that ring that can come now, after the one that was tried last. */
static entry *next_candidate(const frame *frame, entry *head) {
    entry *next = (frame->tried ? frame->tried : head)->next;
    return next != head && next->operation->begin.order < frame->due->operation->end.order ? next : NULL;
}

static const datum *next_in_stage(search *search, frame *frame) {
    if (frame->stage == PASSING_OVER) {
        frame->tried = !frame->tried && frame->due->operation->is_optional ? frame->due : NULL;
        return frame->tried ? frame->state : NULL;
    }
    entry *head = frame->stage == UNKNOWN_ONES ? &search->unknown : &search->ended;
    while ((frame->tried = next_candidate(frame, head))) {
        const entry *entry = frame->tried;
        if (entry->only_observes != (frame->stage == FRESH) || (entry->twin && !entry->twin->is_taken))
            continue;
        const datum *after = apply(search, entry, frame->state);
        if (after && (has_ended(entry) || after != frame->state)) return after;
    }
    return NULL;
}

/* The state after the frame's next move, which takes `tried`; or NULL if it has none left. */
static const datum *next_move(search *search, frame *frame) {
    for (; frame->stage != EXHAUSTED; frame->stage++) {
        const datum *after = next_in_stage(search, frame);
        if (after && frame->stage == FRESH) frame->stage = EXHAUSTED;
        if (after) return after;
    }
    return NULL;
}

/* Returns whether all is explained there. */
static bool enter(search *search, const datum *state) {
    entry *due = find_due(search);
    const operation **stuck = &search->request->stuck;
    if (due && (!*stuck || due->operation->end.order > (*stuck)->end.order)) *stuck = due->operation;
    vector_push(search->frames, (frame){.state = state, .due = due});
    return !due;
}

static bool is_over_budget(const search *search) {
    return search->request->steps_left < 0 || search->world->run.stopped ||
           search->arena.held > MAX_SEARCH_MEMORY || search->world->for_run.arena.held > MAX_RUN_MEMORY;
}

static linearity explore(search *search) {
    if (enter(search, specification_first_state(search->world, search->request->first->history)))
        return LINEARIZABLE;
    while (!is_over_budget(search)) {
        frame *top = &search->frames.items[search->frames.count - 1];
        const datum *after = next_move(search, top);
        if (!after && !--search->frames.count) return NOT_LINEARIZABLE;
        toggle(search, after ? top->tried : top[-1].tried);
        if (after && !is_new_position(search, after))
            toggle(search, top->tried);
        else if (after && enter(search, after))
            return LINEARIZABLE;
    }
    return OVER_BUDGET;
}

linearity linearize(ao_world *world, order_search *request, order_scratch *scratch) {
    search search = {
        .world = world, .request = request, .visited = &scratch->visited, .arena = scratch->arena};
    request->stuck = NULL;
    table_empty(search.visited);
    arena_empty(&search.arena);
    list_entries(&search);
    linearity found = explore(&search);
    scratch->arena = search.arena;
    vector_free(search.frames);
    return found;
}
