/* Draws the lengths that no link's latency gives a scale: a clock's step or drift, and a command's time. */
#include "search/length.h"

#include "sim/inject.h"

static int64_t between(uint64_t *random, int64_t least, int64_t most) {
    return least + (int64_t)random_below(random, (uint64_t)(most - least) + 1);
}

/* At an end, anywhere, or right beside a step of the reference run, as the orders lie between those. */
static int64_t draw_in_window(const reference *reference, ao_window window, uint64_t random) {
    uint64_t way = random_below(&random, 8);
    if (way < 2) return way ? window.latest_us : window.earliest_us;
    int64_t at_us = between(&random, window.earliest_us, window.latest_us);
    uint64_t seen = 0;
    for (size_t at = 0; way >= 4 && at < reference->step_count; at++) {
        int64_t step_us = reference->steps[at].at_us;
        if (step_us < window.earliest_us || step_us > window.latest_us || random_below(&random, ++seen))
            continue;
        at_us = step_us + (way & 1 ? between(&random, -1, 1) : between(&random, -AO_MS(3), AO_MS(3)));
    }
    return at_us;
}

int64_t length_for_kind(const trial *trial, const event *event, fault_kind kind, uint64_t bits,
                        int64_t drawn_us) {
    uint64_t random = hash_pair(bits, (uint64_t)drawn_us);
    if (kind == FAULT_REDELIVER) return random_below(&random, 4) ? drawn_us : 0;
    if (kind == FAULT_MOVE && event) return draw_in_window(&trial->reference, event->command->window, random);
    if (!fault_kind_is_of_clock(kind)) return drawn_us;
    /* Most bugs of a clock show at its bound, if they show at all. */
    int64_t bound = clock_bound(trial->world, kind);
    uint64_t way = random_below(&random, 4);
    return way < 2 || !bound                 ? bound
           : way == 2 || kind == FAULT_DRIFT ? between(&random, 1, bound)
                                             : MIN(drawn_us, bound);
}
