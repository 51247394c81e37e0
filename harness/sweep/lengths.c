/* A bug often needs a delay that outlasts one time-out and not the next, which powers of ten step over. */
#include "sweep/lengths.h"

enum { MOST_TIMEOUTS = 8 };

void timeouts_add(timeouts *timeouts, const trace *full_trace) {
    FOR_EACH(record, full_trace->records) {
        int64_t length_us = (int64_t)record->subject;
        if (record->kind != RECORD_TIMER || length_us < AO_MS(1)) continue;
        unsigned octave = octave_of(length_us);
        int64_t *longest_us = &timeouts->longest_us[2 * octave + (unsigned)(length_us >> (octave - 1) & 1)];
        *longest_us = MAX(*longest_us, length_us);
    }
}

static void insert(swept_lengths *lengths, int64_t length_us) {
    size_t at = lengths->count++;
    for (; at && lengths->us[at - 1] > length_us; at--) lengths->us[at] = lengths->us[at - 1];
    lengths->us[at] = length_us;
}

swept_lengths default_lengths(const timeouts *timeouts) {
    swept_lengths lengths = {0};
    size_t count = 0, seen = 0;
    for (int64_t length_us = AO_MS(1); length_us <= MAX_TIME_US; length_us *= 10) insert(&lengths, length_us);
    for (size_t at = 0; at < COUNT_OF(timeouts->longest_us); at++) count += timeouts->longest_us[at] != 0;
    for (size_t at = 0; at < COUNT_OF(timeouts->longest_us); at++) {
        int64_t past_us = (timeouts->longest_us[at] / AO_MS(1) + 1) * AO_MS(1);
        /* Of more than the most, some at even distances. */
        if (!timeouts->longest_us[at] || ++seen * MOST_TIMEOUTS % count >= MOST_TIMEOUTS) continue;
        bool is_listed = past_us > MAX_TIME_US;
        for (size_t other = 0; other < lengths.count; other++) is_listed |= lengths.us[other] == past_us;
        if (!is_listed) insert(&lengths, past_us);
    }
    return lengths;
}
