/* Trades several faults for one. It takes some out, looks at the run that is left, and tries each single
 * fault that could stand in for them, near the ones taken out. */
#include "shrink/candidates.h"
#include "shrink/groups.h"
#include "shrink/holds.h"

enum { MAX_TRADED = 12 };

typedef struct trade {
    shrinker *shrinker;
    faults *best;
    const trace *failing; /* the outline of the best */
    faults kept, removed;
    bool in_place;
    table forbidden; /* faults that the contract refused, by kind, route and length */
} trade;

static bool touches(const fault *fault, const event_id *event) {
    if (fault->event.type == event->type || (fault->until.kind && fault->until.type == event->type))
        return true;
    return (fault_is_timed(fault) || fault_kind_is_outage(fault->kind)) &&
           (fault->event.node == event->node || fault->event.node == event->from);
}

static bool is_near(const record *record, void *user) {
    const trade *trade = user;
    FOR_EACH(fault, trade->removed)
        if (trade->in_place ? event_equals(&fault->event, &record->event) : touches(fault, &record->event))
            return true;
    return false;
}

static void add_length(lengths *lengths, int64_t length_us) {
    FOR_EACH(known, *lengths)
        if (*known == length_us) return;
    if (length_us > 0) vector_push(*lengths, length_us);
}

/* When the fault struck in the failing run. */
static int64_t time_of(const trade *trade, const fault *fault) {
    FOR_EACH(record, trade->failing->records)
        if (record->kind == RECORD_FAULT && !fault_is_timed(fault) &&
            event_equals(&record->event, &fault->event))
            return record->at_us;
    return fault->at_us;
}

/* A plain restart, just before the handler that a crash fell in or just after it. */
static void list_restarts(const trade *trade, faults *found) {
    FOR_EACH(crash, trade->removed)
        for (int after_us = 0; crash->kind == FAULT_CRASH && !fault_is_timed(crash) && after_us < 2;
             after_us++)
            vector_push(*found, (fault){.kind = FAULT_CRASH,
                                        .event.node = crash->event.node,
                                        .at_us = time_of(trade, crash) + after_us,
                                        .length_us = crash->length_us});
}

/* Outages that span what the removed faults did, such as one cut for five drops. */
static void list_outages(const trade *trade, const lengths *outages, faults *found) {
    FOR_EACH(fault, trade->removed) {
        name_id ends[] = {fault->event.node, fault->event.from};
        for (int end = 0; end < 2 && ends[end]; end++)
            FOR_EACH(length, *outages) {
                struct fault outage = {.kind = FAULT_CUT,
                                       .event.node = ends[end],
                                       .at_us = time_of(trade, fault),
                                       .length_us = *length};
                vector_push(*found, outage);
                outage.peers = fault_is_timed(fault) ? fault->peers : ends[!end];
                vector_push(*found, outage);
                outage.one_way = true;
                vector_push(*found, outage);
                FOR_EACH_FAULT_KIND(kind)
                    if (kind != FAULT_CUT && fault_rows[kind].points & AT_TIME &&
                        !fault_kind_is_of_clock(kind))
                        candidates_add_values(
                            found,
                            (struct fault){.kind = kind,
                                           .event.node = ends[end],
                                           .at_us = outage.at_us,
                                           .length_us = fault_rows[kind].length ? *length : 0},
                            0);
            }
    }
}

/* One clock at its bound, for several that are each a little off. */
static void list_clocks(const trade *trade, fault_kind kind, faults *found) {
    const record *allowed = shrinker_kind(trade->shrinker, kind);
    FOR_EACH(removed, trade->removed)
        for (int is_later = 0; allowed && allowed->subject && is_later < 2; is_later++)
            candidates_add_values(found,
                                  (fault){.kind = kind,
                                          .event.node = removed->event.node,
                                          .at_us = is_later ? time_of(trade, removed) : 0,
                                          .length_us = (int64_t)allowed->subject},
                                  0);
}

/* Each command that has a window, at its ends and where a removed fault struck. */
static void list_moves(const trade *trade, const trace *outline, faults *found) {
    const commands *all = &trade->shrinker->best.context.commands;
    FOR_EACH(step, outline->records) {
        bool is_command =
            step->kind == RECORD_HANDLE && step->event.kind == EVENT_COMMAND && step->number < all->count;
        if (!is_command || !all->items[step->number].has_window) continue;
        ao_window window = all->items[step->number].window;
        fault move = {.kind = FAULT_MOVE, .event = step->event, .length_us = window.earliest_us};
        vector_push(*found, move);
        move.length_us = window.latest_us;
        vector_push(*found, move);
        FOR_EACH(removed, trade->removed) {
            move.length_us = removed->kind == FAULT_MOVE ? removed->length_us : time_of(trade, removed);
            if (move.length_us > window.earliest_us && move.length_us < window.latest_us)
                vector_push(*found, move);
        }
    }
}

static void list_candidates(trade *trade, const trace *outline, faults *found) {
    int64_t horizon_us = trade->shrinker->last.horizon_us, first_us = INT64_MAX, last_us = 0;
    lengths lags = {0}, outages = {0};
    add_length(&outages, AO_MS(1));
    for (int64_t length_us = AO_MS(3); length_us < horizon_us; length_us *= 10) add_length(&lags, length_us);
    FOR_EACH(fault, trade->removed) {
        add_length(fault_rows[fault->kind].length == LENGTH_OF_OUTAGE ? &outages : &lags, fault->length_us);
        first_us = MIN(first_us, time_of(trade, fault));
        last_us = MAX(last_us, time_of(trade, fault) + fault->length_us);
    }
    add_length(&lags, last_us - first_us);
    add_length(&outages, last_us - first_us + AO_MS(1));
    add_length(&outages, horizon_us);
    add_length(&lags, horizon_us);
    list_restarts(trade, found);
    list_outages(trade, &outages, found);
    groups_list_merged(&trade->removed, found);
    FOR_EACH_FAULT_KIND(kind)
        if (fault_kind_is_of_clock(kind)) list_clocks(trade, kind, found);
    list_moves(trade, outline, found);
    candidates_list(&(candidate_request){outline, &lags, &outages, 6, 4, is_near, trade}, found);
    vector_free(lags);
    vector_free(outages);
}

static bool try_adding(trade *trade, const fault *added) {
    shrinker *shrinker = trade->shrinker;
    uint64_t shape = hash_pair(event_route_hash(&added->event) + added->kind, (uint64_t)added->length_us);
    if (!shrinker_kind(shrinker, added->kind) || table_get(&trade->forbidden, shape)) return false;
    vector_push(trade->kept, *added);
    uint64_t runs = shrinker->runs;
    bool improved =
        faults_are_simpler(&trade->kept, trade->best) && shrinker_try(shrinker, &trade->kept, trade->best);
    trade->kept.count--;
    if (shrinker->runs != runs && shrinker->last.verdict.status == VERDICT_ERROR &&
        shrinker->last.verdict.error == ERROR_OUTSIDE_CONTRACT)
        *table_place(&trade->forbidden, shape) = trade;
    return improved;
}

/* `keeping` has a bit for each fault that stays. */
static bool try_keeping(trade *trade, unsigned keeping) {
    trade->kept.count = trade->removed.count = 0;
    for (size_t at = 0; at < trade->best->count; at++) {
        faults *side = keeping >> at & 1 ? &trade->kept : &trade->removed;
        vector_push(*side, trade->best->items[at]);
    }
    if (shrinker_try(trade->shrinker, &trade->kept, trade->best)) return true;
    trace outline = shrinker_outline(trade->shrinker, &trade->kept);
    faults candidates = {0};
    list_candidates(trade, &outline, &candidates);
    bool improved = false;
    for (size_t at = 0; at < candidates.count && !improved && shrinker_has_budget(trade->shrinker); at++)
        improved = try_adding(trade, &candidates.items[at]);
    vector_free(candidates);
    trace_free(&outline);
    return improved;
}

static void trade_free(trade *trade) {
    vector_free(trade->kept);
    vector_free(trade->removed);
    table_free(&trade->forbidden);
}

/* Tries each way to keep from `fewest` to `most` of the faults. Of a long list, only whole stretches go. */
static bool trade_once(shrinker *shrinker, size_t fewest, size_t most) {
    faults *best = &shrinker->best.faults;
    if (best->count > MAX_TRADED || !shrinker_has_budget(shrinker)) return false;
    trace failing = shrinker_outline(shrinker, best);
    trade trade = {.shrinker = shrinker, .best = best, .failing = &failing};
    unsigned all = (1U << best->count) - 1;
    bool improved = false, is_long = best->count > 4;
    for (size_t size = fewest; size <= most && !improved; size++)
        for (unsigned keeping = 0; keeping < all && !improved && shrinker_has_budget(shrinker); keeping++) {
            unsigned going = (all & ~keeping) >> __builtin_ctz(~keeping);
            if ((size_t)__builtin_popcount(keeping) == size &&
                (!is_long || size < 2 || !(going & (going + 1))))
                improved = try_keeping(&trade, keeping);
        }
    trade_free(&trade);
    trace_free(&failing);
    return improved;
}

bool shrink_by_trading(shrinker *shrinker) {
    size_t count = shrinker->best.faults.count;
    return count > 1 && trade_once(shrinker, 0, count - 2);
}

bool shrink_in_place(shrinker *shrinker, size_t count) {
    faults *best = &shrinker->best.faults;
    if (best->count > MAX_TRADED || best->count < count || !shrinker_has_budget(shrinker)) return false;
    trace failing = shrinker_outline(shrinker, best);
    trade trade = {.shrinker = shrinker, .best = best, .failing = &failing, .in_place = true};
    bool improved = false;
    for (size_t first = 0; first + count <= best->count && shrinker_has_budget(shrinker); first++)
        improved |= try_keeping(&trade, ~(((1U << count) - 1) << first));
    trade_free(&trade);
    trace_free(&failing);
    return improved;
}

bool shrink_kinds(shrinker *shrinker) {
    faults *best = &shrinker->best.faults;
    return shrink_by_naming_overtakers(shrinker, true) || shrink_groups(shrinker) ||
           (best->count && trade_once(shrinker, best->count - 1, best->count - 1));
}
