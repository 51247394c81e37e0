/* Counts through every sequence of decisions, depth first. */
#include "search/odometer.h"

#include "base/hash.h"

uint32_t odometer_decide(odometer *odometer, uint32_t choices) {
    if (choices == 1) return 0;
    uint32_t at = odometer->made;
    if (at == MAX_DECISIONS || (at < odometer->fixed && odometer->digits[at].choices != choices)) {
        odometer->is_lost = true;
        return 0;
    }
    if (at >= odometer->fixed) odometer->digits[at].taken = 0;
    odometer->digits[at].choices = choices;
    return odometer->digits[odometer->made++].taken;
}

static bool turn_last_digit(odometer *odometer) {
    uint32_t count = odometer->made;
    while (count && odometer->digits[count - 1].taken + 1 >= odometer->digits[count - 1].choices) count--;
    if (count) odometer->digits[count - 1].taken++;
    odometer->made = odometer->fixed = count;
    return count;
}

/* Returns how many turns went into the answer. */
static unsigned deal(const odometer *odometer, portion portion, bool *is_own) {
    uint64_t hash = 0;
    unsigned turns = 0;
    for (uint32_t at = 0; portion.shards > 1 && at < odometer->fixed && turns < portion.turns; at++) {
        if (!odometer->digits[at].taken) continue;
        hash = hash_pair(hash, (uint64_t)at << 32 | odometer->digits[at].taken);
        turns++;
    }
    *is_own = portion.shards <= 1 || hash % portion.shards == portion.shard - 1;
    return turns;
}

bool odometer_advance(odometer *odometer, portion portion, bool *is_own) {
    odometer->is_lost |= odometer->made < odometer->fixed;
    do {
        if (odometer->has_begun && !turn_last_digit(odometer)) return false;
        odometer->has_begun = true;
    } while (deal(odometer, portion, is_own) == portion.turns && !*is_own);
    odometer->made = 0;
    return true;
}

double odometer_fraction(const odometer *odometer, uint32_t first_run_decisions) {
    uint32_t at = 0;
    while (at < odometer->fixed && at < MAX_DECISIONS && !odometer->digits[at].taken) at++;
    return at < odometer->fixed && at < first_run_decisions ? 1 - (double)(at + 1) / first_run_decisions : 0;
}
