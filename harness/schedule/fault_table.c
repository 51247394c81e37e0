/* The core's own kinds of fault, and the flags that allow them. */
#include "schedule/fault_table.h"

#include <ctype.h>
#include <strings.h>

/* clang-format off */
fault_row fault_rows[MAX_FAULT_KINDS] = {
    [FAULT_HOLD] = {"hold", "{message}{until}", 1, ACTION_HOLD, AT(POINT_ARRIVAL),
                    .swarm_weight = 3},
    [FAULT_LAG] = {"lag", "{late} by {length}", 1, ACTION_LAG, AT(POINT_ARRIVAL) | AT(POINT_TIMER),
                   .timer_flag = AO_LATE_TIMERS, .length = LENGTH_OF_DELAY, .swarm_weight = 6, .uniform_weight = 24},
    [FAULT_DROP] = {"drop", "{message}", 1, ACTION_DROP, AT(POINT_ARRIVAL),
                    AO_LOSE, .swarm_weight = 4, .uniform_weight = 10},
    [FAULT_DUPLICATE] = {"duplicate", "{message} after {length}", 1, ACTION_DUPLICATE, AT(POINT_ARRIVAL),
                         AO_DUPLICATE, .length = LENGTH_OF_DELAY, .swarm_weight = 3, .uniform_weight = 4},
    [FAULT_MAYBE] = {"maybe", "{node} {point}", 1, ACTION_ANSWER, .points = AT(POINT_CHOICE)},
    [FAULT_CRASH] = {"crash", "{node} {moment} for {length}", 1, ACTION_CRASH,
                     AT_TIME | AT(POINT_HANDLER) | AT(POINT_EFFECT),
                     AO_CRASH, .length = LENGTH_OF_OUTAGE, .swarm_weight = 1, .uniform_weight = 3},
    [FAULT_PAUSE] = {"pause", "{node} at {time} for {length}", 1, ACTION_PAUSE, AT_TIME,
                     AO_PAUSE, .length = LENGTH_OF_OUTAGE, .swarm_weight = 1},
    [FAULT_CUT] = {"cut", "{node}{peers} at {time} for {length}", 1, ACTION_CUT, AT_TIME,
                   .length = LENGTH_OF_OUTAGE, .swarm_weight = 1, .uniform_weight = 3},
    [FAULT_CHOOSE] = {"choose", "{node} {point} = {value}", 2, ACTION_ANSWER, AT(POINT_CHOICE),
                      .highest_value = AO_MAX_CHOICES - 1},
    [FAULT_REDELIVER] = {"redeliver", "{replayed}{after}", 2, ACTION_REDELIVER, AT(POINT_ARRIVAL), AO_REDELIVER,
        .length = LENGTH_OF_DELAY, .swarm_weight = 3, .uniform_weight = 4},
    [FAULT_MOVE] = {"move", "command {command} to {length}", 2, ACTION_MOVE, AT(POINT_COMMAND), FLAG_WINDOWS,
        .length = LENGTH_IN_WINDOW, .swarm_weight = 3, .uniform_weight = 40},
    [FAULT_CLOCK] = {"clock", "{node} by {step} at {time}", 2, ACTION_STEP_CLOCK, AT_TIME, AO_CLOCK,
        .length = LENGTH_OF_SKEW, .highest_value = CLOCK_BEHIND, .swarm_weight = 3, .uniform_weight = 3},
    [FAULT_DRIFT] = {"drift", "{node} by {rate}{since}", 2, ACTION_DRIFT, AT_TIME, AO_CLOCK,
        .length = LENGTH_OF_DRIFT, .highest_value = CLOCK_BEHIND, .swarm_weight = 3, .uniform_weight = 3},
};
/* clang-format on */
fault_kind fault_kind_count = FIRST_HOST_FAULT;

const char *const fault_action_names[ACTIONS] = {"hold",  "lag",   "drop", "duplicate", "answer",
                                                 "crash", "pause", "cut",  "redeliver", "move",
                                                 "clock", "drift", "call"};

const char *fault_flag_words[FLAG_BITS] = {"lose",        "duplicate", "crash", "pause",
                                           "late_timers", "redeliver", "clock"};
unsigned link_flags = AO_LOSE | AO_DUPLICATE | AO_REDELIVER;
unsigned node_flags = AO_CRASH | AO_PAUSE | AO_LATE_TIMERS | AO_CLOCK;

const char *ao_flag_word(unsigned flag) {
    return __builtin_popcount(flag) == 1 && flag < 1U << FLAG_BITS ? fault_flag_words[__builtin_ctz(flag)]
                                                                   : NULL;
}

void fault_flag_print(text *out, unsigned flag) {
    text_add(out, "AO_");
    for (const char *at = ao_flag_word(flag); at && *at; at++) text_format(out, "%c", toupper(*at));
}

fault_kind fault_kind_named(const char *keyword) {
    for (fault_kind kind = FIRST_HOST_FAULT; kind < fault_kind_count; kind++)
        if (fault_rows[kind].keyword == keyword) return kind;
    FOR_EACH_FAULT_KIND(kind)
        if (!strcasecmp(fault_rows[kind].keyword, keyword)) return kind;
    return fault_kind_count;
}
