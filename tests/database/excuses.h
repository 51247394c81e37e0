/* The ways in which a reply may rightly differ from PostgreSQL's. docs/database.md lists each. */
#ifndef EXCUSES_H
#define EXCUSES_H

#include "history.h"

typedef enum excuse {
    NO_EXCUSE,
    SEES_NEW_ROW,
    WROTE_NOTHING_YET,
    FAILS_WITHOUT_WAITING,
    KEY_IS_STALE,
    KEY_IS_NEW,
    POSTGRES_GIVES_UP,
    READ_IS_STALE,
    EXCUSES
} excuse;

extern const char *const excuse_texts[EXCUSES];

/* Call it right after history_compare(), while PostgreSQL's connections are as that left them. */
excuse excuse_for(const history *history, const difference *difference);

#endif
