/* The settings that a scenario hands to every role, and the switches of the planted bugs. */
#ifndef MAHJONG_RULES_H
#define MAHJONG_RULES_H

#include <anyorder.h>

enum {
    PLAYERS = 4, /* their ids are 1 to 4, which leaves 0 for "nobody"; arrays go by id - 1 */
    EVERYONE = (1 << PLAYERS) - 1,
    MAX_ROUNDS = 3,
    OPENING_BALANCE = 20000,
    BASE_POINTS = 100,
    MAX_DOUBLINGS = 5,
    STAKE = BASE_POINTS << MAX_DOUBLINGS /* for one round: the most that a player can lose in it */
};

enum bug {
    BUG_MATCH_OVERWRITES_STATUS,
    BUG_STALE_ROUND,
    BUG_SYNC_CLEARS_RESULT,
    BUG_PULL_OVERWRITES_PLAYERS,
    BUG_NULL_NOT_CLEARED,
    BUG_COUNTDOWN_REBOUNDS,
    BUG_DOUBLE_POPUP,
    BUG_LOG_TWICE,
    BUG_TWO_CHANNELS,
    BUG_WATERMARK_SKIPS,
    BUG_DEDUPE_IN_MEMORY,
    BUG_ACK_BEFORE_COMMIT,
    BUG_RETRY_NEVER_RESUMES,
    BUG_RECHARGE_TWICE,
    BUG_REFUND_TWICE,
    BUG_LATE_FREEZE,
    BUG_ROOM_LEAK,
    BUG_DEALER_RESET,
    BUG_SCORE_MISMATCH,
    BUG_HEAVENLY_HAND,
    BUG_COUNT
};

struct rules {
    int64_t turn_us;          /* how long PS waits for a move */
    int64_t abandon_after_us; /* how long SCENE lets a game last; 0 is for ever */
    uint32_t bugs;
    uint8_t rounds;
    bool careless_timeouts; /* a timed-out turn plays another tile than its player would have */
};

extern const ao_choice bug_choices[BUG_COUNT + 1];

/* The bugs that `--set bug=...` names, for `rules.bugs`. */
uint32_t bugs_from_options(void);

static inline bool planted(const struct rules *rules, enum bug bug) {
    return (rules->bugs >> bug) & 1U;
}

static inline unsigned player_bit(int player) {
    return 1U << (player - 1);
}

#endif
