/* Counts through every sequence of decisions, depth first. */
#include "sweep/decisions.h"

#include "base/hash.h"
#include "base/memory.h"

uint32_t decisions_make(decisions *decisions, uint32_t choices) {
    if (choices == 1) return 0;
    uint32_t at = decisions->made;
    if (at == MAX_DECISIONS || (at < decisions->fixed && decisions->digits[at].choices != choices)) {
        decisions->is_lost = true;
        return 0;
    }
    if (at >= decisions->fixed) decisions->digits[at].taken = 0;
    decisions->digits[at].choices = choices;
    return decisions->digits[decisions->made++].taken;
}

int64_t decisions_make_length(decisions *decisions, unsigned number, int64_t least_us) {
    uint32_t at = MIN(decisions->made, MAX_DECISIONS - 1);
    decisions->is_lost |= at < decisions->made;
    decisions->made = at + 1;
    if (at + 1 < decisions->fixed) return decisions->lengths[number].us;
    bool is_new = at >= decisions->fixed;
    if (is_new) decisions->digits[at].taken = 0;
    decisions->digits[at].choices = decisions->digits[at].taken + 1;
    decisions->lengths[number].us = is_new ? least_us : decisions->lengths[number].next_us;
    decisions->lengths[number].next_us = INT64_MAX;
    decisions->lengths[number].place = at;
    return decisions->lengths[number].us;
}

void decisions_propose_length(decisions *decisions, unsigned number, int64_t longer_us) {
    uint32_t at = decisions->lengths[number].place;
    decisions->lengths[number].next_us = MIN(decisions->lengths[number].next_us, longer_us);
    decisions->digits[at].choices = decisions->digits[at].taken + 2;
}

static bool turn_last_digit(decisions *decisions) {
    uint32_t count = decisions->made;
    while (count && decisions->digits[count - 1].taken + 1 >= decisions->digits[count - 1].choices) count--;
    if (count) decisions->digits[count - 1].taken++;
    decisions->made = decisions->fixed = count;
    return count;
}

/* Returns how many turns went into the answer. */
static unsigned deal(const decisions *decisions, portion portion, bool *is_own) {
    uint64_t hash = 0;
    unsigned turns = 0;
    for (uint32_t at = 0; portion.shards > 1 && at < decisions->fixed && turns < portion.turns; at++) {
        if (!decisions->digits[at].taken) continue;
        hash = hash_pair(hash, (uint64_t)at << 32 | decisions->digits[at].taken);
        turns++;
    }
    *is_own = portion.shards <= 1 || hash % portion.shards == portion.shard - 1;
    return turns;
}

bool decisions_advance(decisions *decisions, portion portion, bool *is_own) {
    decisions->is_lost |= decisions->made < decisions->fixed;
    do {
        if (decisions->has_begun && !turn_last_digit(decisions)) return false;
        decisions->has_begun = true;
    } while (deal(decisions, portion, is_own) == portion.turns && !*is_own);
    decisions->made = 0;
    return true;
}

double decisions_fraction(const decisions *decisions, uint32_t first_run_decisions) {
    uint32_t at = 0;
    while (at < decisions->fixed && at < MAX_DECISIONS && !decisions->digits[at].taken) at++;
    return at < decisions->fixed && at < first_run_decisions ? 1 - (double)(at + 1) / first_run_decisions : 0;
}
