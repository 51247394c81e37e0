/* What each directive has to do with the fault table. */
#include "search/directive.h"

const directive_meaning directive_meanings[DIRECTIVE_KINDS] = {
    [DIRECTIVE_CONTEXT] = {.point = POINT_KINDS},
    [DIRECTIVE_NOISE] = {.point = POINT_ARRIVAL},
    [DIRECTIVE_PERMUTE] = {POINT_ARRIVAL, FAULT_HOLD, false},
    [DIRECTIVE_HOLD] = {POINT_ARRIVAL, FAULT_HOLD, false},
    [DIRECTIVE_LAG] = {POINT_ARRIVAL, FAULT_LAG, false},
    [DIRECTIVE_DROP] = {POINT_ARRIVAL, FAULT_DROP, false},
    [DIRECTIVE_DUPLICATE] = {POINT_ARRIVAL, FAULT_DUPLICATE, false},
    [DIRECTIVE_PAUSE] = {POINT_ARRIVAL, FAULT_PAUSE, true},
    [DIRECTIVE_CUT] = {POINT_ARRIVAL, FAULT_CUT, true},
    [DIRECTIVE_CRASH] = {POINT_ARRIVAL, FAULT_CRASH, true},
    [DIRECTIVE_CRASH_BEFORE_HANDLER] = {POINT_HANDLER, FAULT_CRASH, false},
    [DIRECTIVE_CRASH_AFTER_EFFECT] = {POINT_EFFECT, FAULT_CRASH, false},
    [DIRECTIVE_LATE_TIMER] = {POINT_TIMER, FAULT_LAG, false},
    [DIRECTIVE_ANSWER] = {.point = POINT_CHOICE},
    [DIRECTIVE_EXTRA] = {.point = POINT_KINDS},
    [DIRECTIVE_AIMED] = {.point = POINT_KINDS},
    [DIRECTIVE_BRANCH] = {.point = POINT_HANDLER}};

void extra_kinds_list(extra_kinds *extras, unsigned allowed) {
    extras->count = 0;
    for (fault_kind kind = FAULT_CUT + 1; kind < fault_kind_count; kind++)
        if (fault_rows[kind].points != AT(POINT_CHOICE) && fault_kind_is_allowed(kind, allowed))
            extras->kinds[extras->count++] = kind;
}
