/* Names the planted bugs, and reads which of them are switched on. */
#include "rules.h"

const ao_choice bug_choices[BUG_COUNT + 1] = {
    [BUG_MATCH_OVERWRITES_STATUS] = {"match-overwrites-status", "SuccessMatch sets the phase, however late"},
    [BUG_STALE_ROUND] = {"stale-round", "an old snapshot still sets the round and the hand"},
    [BUG_SYNC_CLEARS_RESULT] = {"sync-clears-result", "entering the waiting phase wipes the round's result"},
    [BUG_PULL_OVERWRITES_PLAYERS] = {"pull-overwrites-players", "PullResult is believed whatever its age"},
    [BUG_NULL_NOT_CLEARED] = {"null-not-cleared", "snapshots omit a null field, so clients keep its value"},
    [BUG_COUNTDOWN_REBOUNDS] = {"countdown-rebounds", "an old snapshot still sets the countdown"},
    [BUG_DOUBLE_POPUP] = {"double-popup", "every copy of EndGame pops the result up"},
    [BUG_LOG_TWICE] = {"log-twice", "the match log is written outside the check for repeats"},
    [BUG_TWO_CHANNELS] = {"two-channels", "a take-out looks only for earlier take-outs of its key"},
    [BUG_WATERMARK_SKIPS] = {"watermark-skips", "every key below the highest paid one counts as paid"},
    [BUG_DEDUPE_IN_MEMORY] = {"dedupe-in-memory", "GS forgets the paid keys when it restarts"},
    [BUG_ACK_BEFORE_COMMIT] = {"ack-before-commit", "GS acknowledges a payment that is not on disk yet"},
    [BUG_RETRY_NEVER_RESUMES] = {"retry-never-resumes", "a login resets the resend count but sends nothing"},
    [BUG_RECHARGE_TWICE] = {"recharge-twice", "a serial is recorded only once the client has replied"},
    [BUG_REFUND_TWICE] = {"refund-twice", "a refund and the note that it was made are two commits"},
    [BUG_LATE_FREEZE] = {"late-freeze", "the stake stays spendable until the join is answered"},
    [BUG_ROOM_LEAK] = {"room-leak", "a CreateRoom that DestroyRoom overtook opens the room for good"},
    [BUG_DEALER_RESET] = {"dealer-reset", "player 1 deals every round"},
    [BUG_SCORE_MISMATCH] = {"score-mismatch", "the client misses the pure suit in a hand of seven pairs"},
    [BUG_HEAVENLY_HAND] = {"heavenly-hand", "the dealer's instant win is looked for before the 14th tile"},
};

uint32_t bugs_from_options(void) {
    uint32_t bugs = 0;
    for (unsigned bug = 0; bug < BUG_COUNT; bug++)
        if (ao_option_has("bug", bug_choices[bug].name)) bugs |= 1U << bug;
    return bugs;
}
