/* What each directive has to do with the fault table. */
#ifndef SEARCH_DIRECTIVE_H
#define SEARCH_DIRECTIVE_H

#include "schedule/fault_table.h"
#include "search/input.h"

typedef struct directive_meaning {
    point_kind point; /* where it is placed; POINT_KINDS for nowhere */
    fault_kind fault;
    bool is_timed; /* its fault starts soon after the point */
} directive_meaning;

/* The points of DIRECTIVE_EXTRA and DIRECTIVE_AIMED come from their details, and the fault of
 * DIRECTIVE_ANSWER from its choice. */
extern const directive_meaning directive_meanings[DIRECTIVE_KINDS];

/* The kinds that a contract allows and that no directive names. Choices are not among them. */
typedef struct extra_kinds {
    size_t count;
    fault_kind kinds[MAX_FAULT_KINDS];
} extra_kinds;
void extra_kinds_list(extra_kinds *extras, unsigned allowed);

/* Half are among the lowest few, which are the likeliest to mean something. */
static inline uint32_t pick_value(uint32_t bits, uint32_t highest) {
    enum { FEW = 3 };
    return highest ? 1 + (bits >> 8) % (bits & 0x80 && highest > FEW ? FEW : highest) : 0;
}

/* Where a kind is drawn: one that strikes at a time starts soon after a handler. */
static inline unsigned points_to_draw_at(fault_kind kind) {
    unsigned points = fault_rows[kind].points;
    return points & AT_TIME ? (points & ~AT_TIME) | AT(POINT_HANDLER) : points;
}

#endif
