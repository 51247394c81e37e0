/* The one table of the kinds of fault. The parser, the printer, the fuzz bytes, noise, sweeps, the shrinker
 * and the page all go by a kind's row. Hosts add rows through ao_add_fault_kind(). */
#ifndef SCHEDULE_FAULT_TABLE_H
#define SCHEDULE_FAULT_TABLE_H

#include "base/text.h"

#include <anyorder/host.h>

enum { MAX_FAULT_KINDS = 32, FLAG_BITS = 31 };

/* A row's place. Plainest first: the shrinker prefers the earlier kinds. Nothing stored holds these numbers.
 */
typedef enum fault_kind {
    FAULT_HOLD,
    FAULT_LAG,
    FAULT_DROP,
    FAULT_DUPLICATE,
    FAULT_MAYBE,
    FAULT_CRASH,
    FAULT_PAUSE,
    FAULT_CUT,
    FAULT_CHOOSE,
    FAULT_REDELIVER,
    FAULT_MOVE,
    FAULT_CLOCK,
    FAULT_DRIFT,
    FIRST_HOST_FAULT
} fault_kind;

/* The places in a run where a fault can strike. Each kind is counted on its own. */
typedef enum point_kind {
    POINT_ARRIVAL,
    POINT_TIMER,
    POINT_HANDLER,
    POINT_EFFECT,
    POINT_CHOICE,
    POINT_COMMAND, /* each one that has a window, before the first step */
    POINT_KINDS
} point_kind;

#define AT(point) (1U << (point))
#define AT_TIME AT(POINT_KINDS) /* between events, at a node */

/* What the simulator does for it; see sim/inject.c. */
typedef enum fault_action {
    ACTION_HOLD,
    ACTION_LAG,
    ACTION_DROP,
    ACTION_DUPLICATE,
    ACTION_ANSWER, /* a choice gets another answer than 0 */
    ACTION_CRASH,
    ACTION_PAUSE,
    ACTION_CUT,
    ACTION_REDELIVER,
    ACTION_MOVE,
    ACTION_STEP_CLOCK,
    ACTION_DRIFT,
    ACTION_CALL, /* nothing but the row's `strike` */
    ACTIONS
} fault_action;
extern const char *const fault_action_names[ACTIONS];

/* Which bound of the contract a length keeps to, and so which lengths are drawn, swept and tried. */
typedef enum length_kind {
    NO_LENGTH,
    LENGTH_OF_DELAY,
    LENGTH_OF_OUTAGE,
    LENGTH_IN_WINDOW, /* the time that a command is moved to */
    /* The fault's value gives these two their direction. */
    LENGTH_OF_SKEW,
    LENGTH_OF_DRIFT /* in microseconds a second */
} length_kind;

enum {
    CLOCK_AHEAD = 1,
    CLOCK_BEHIND = 2,
    DRIFT_OF_ONE_PERCENT = 10000,
    MAX_DRIFT = 90 * DRIFT_OF_ONE_PERCENT
};

/* A run has this flag if one of its commands has a window. No model can name it. */
enum { FLAG_WINDOWS = 128 };

/* And this one if its world uses a transport. */
enum { FLAG_TRANSPORTS = 256, HIDDEN_FLAGS = FLAG_WINDOWS | FLAG_TRANSPORTS };

typedef struct fault_row {
    const char *keyword;
    const char *grammar; /* what follows it; see fault_grammar.c */
    unsigned version;    /* of the first format that has it */
    fault_action action;
    unsigned points;
    unsigned flag, timer_flag; /* that the contract must have, anywhere and at a timer; 0 for none */
    length_kind length;
    uint32_t highest_value;               /* values start at 1; 0 if it has none */
    uint8_t swarm_weight, uniform_weight; /* in those profiles of noise */
    bool needs_transport;
    bool shares_keyword; /* with the row before it */
    void (*strike)(ao_node *node, const ao_fault *fault);
    int64_t longest_us; /* 0 if only the contract bounds it */
} fault_row;

extern fault_row fault_rows[MAX_FAULT_KINDS];
extern fault_kind fault_kind_count;

#define FOR_EACH_FAULT_KIND(kind) for (fault_kind kind = 0; (kind) < fault_kind_count; (kind)++)

/* The words for the contract's flags, by bit; NULL for one that is not in use. */
extern const char *fault_flag_words[FLAG_BITS];
extern unsigned link_flags, node_flags;          /* a flag that is in both is for transports */
void fault_flag_print(text *out, unsigned flag); /* as C spells it */

static inline bool fault_kind_is_allowed(fault_kind kind, unsigned allowed) {
    return !(fault_rows[kind].flag & ~allowed);
}

/* Whether it takes a node or its links out for a time. */
static inline bool fault_kind_is_outage(fault_kind kind) {
    return fault_rows[kind].action >= ACTION_CRASH && fault_rows[kind].action <= ACTION_CUT;
}

static inline bool fault_kind_is_of_clock(fault_kind kind) {
    return fault_rows[kind].length >= LENGTH_OF_SKEW;
}

/* Whether a length of 0 is its plainest, and no special case. A redelivery is then as late as it may be. */
static inline bool fault_kind_prefers_zero(fault_kind kind) {
    return kind == FAULT_REDELIVER || kind == FAULT_MOVE;
}

/* Whether it settles when a message, timer or choice ends and how, so that an event can have only one such.
 */
static inline bool fault_kind_is_fate(fault_kind kind) {
    return fault_rows[kind].action <= ACTION_DROP || fault_rows[kind].action == ACTION_ANSWER;
}

/* A bit for crashes, one for choices, and one for all else. Campaign folders hold these. */
static inline unsigned fault_class(fault_kind kind) {
    return fault_rows[kind].action == ACTION_CRASH ? 2 : fault_rows[kind].action == ACTION_ANSWER ? 4 : 1;
}

/* The row that its faults are counted under. */
static inline fault_kind fault_kind_counted(fault_kind kind) {
    return kind - fault_rows[kind].shares_keyword;
}

/* `fault_kind_count` if there is none. */
fault_kind fault_kind_named(const char *keyword);

#endif
