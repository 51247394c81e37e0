/* Lowers the values of faults, and shortens and rounds their times. More is not always worse, so it climbs
 * ladders and does not bisect. */
#include "shrink/shrinker.h"

static bool try_times(shrinker *shrinker, size_t place, int64_t at_us, int64_t length_us) {
    if (place >= shrinker->best.faults.count) return false;
    fault fault = shrinker->best.faults.items[place];
    fault.at_us = at_us;
    fault.length_us = length_us;
    return at_us >= 0 && length_us >= !fault_kind_prefers_zero(fault.kind) &&
           shrinker_try_replacing(shrinker, place, fault);
}

/* 1ms to 9ms, 10ms to 90ms and so on; then the nearest lengths of two digits and more. */
static bool shrink_length(shrinker *shrinker, size_t place) {
    fault fault = shrinker->best.faults.items[place];
    if (try_times(shrinker, place, fault.at_us, 0)) return true;
    int64_t unit_us = AO_MS(1);
    for (; unit_us <= MAX(fault.length_us, AO_MS(1)); unit_us *= 10)
        for (int digit = 1; digit <= 10; digit++)
            if (try_times(shrinker, place, fault.at_us, digit * unit_us)) return true;
    for (; unit_us > 1; unit_us /= 10)
        for (int up = 0; up < 2; up++)
            if (try_times(shrinker, place, fault.at_us, (fault.length_us / unit_us + up) * unit_us))
                return true;
    return false;
}

static bool shrink_start(shrinker *shrinker, size_t place) {
    fault fault = shrinker->best.faults.items[place];
    for (int64_t unit_us = AO_SECONDS(100); unit_us > 1; unit_us /= 10)
        for (int up = 0; up < 2; up++) {
            int64_t at_us = (fault.at_us / unit_us + up) * unit_us;
            int64_t to_same_end_us =
                (fault.at_us + fault.length_us - at_us + unit_us - 1) / unit_us * unit_us;
            if (try_times(shrinker, place, at_us, fault.length_us) ||
                try_times(shrinker, place, at_us, to_same_end_us))
                return true;
        }
    return false;
}

bool shrink_times(shrinker *shrinker) {
    const faults *best = &shrinker->best.faults;
    bool improved = false;
    for (size_t at = 0; at < best->count; at++) {
        if (fault_is_timed(&best->items[at])) improved |= shrink_start(shrinker, at);
        if (at < best->count && fault_has_length(&best->items[at])) improved |= shrink_length(shrinker, at);
    }
    return improved;
}

static bool try_value(shrinker *shrinker, size_t place, uint32_t value) {
    faults *best = &shrinker->best.faults, candidate = {0};
    if (place >= best->count) return false;
    vector_copy(candidate, *best);
    candidate.items[place].value = value;
    bool improved = shrinker_try(shrinker, &candidate, best);
    vector_free(candidate);
    return improved;
}

/* The lowest few one by one, and then ever nearer to its own. */
static bool shrink_value(shrinker *shrinker, size_t place) {
    enum { FEW = 16 };
    uint32_t own = shrinker->best.faults.items[place].value;
    for (uint32_t value = 1; value < own; value += value < FEW ? 1 : (own - value + 1) / 2)
        if (try_value(shrinker, place, value)) return true;
    return false;
}

bool shrink_values(shrinker *shrinker) {
    bool improved = false;
    for (size_t at = 0; at < shrinker->best.faults.count; at++) improved |= shrink_value(shrinker, at);
    return improved;
}
