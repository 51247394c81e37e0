/* The pinned bugs of a search, and the test of whether a failing run is theirs and nothing else's. */
#ifndef CAMPAIGN_PINS_H
#define CAMPAIGN_PINS_H

#include "campaign/pin.h"

/* With `rerun.program` set and the rest zeroed, there are none. */
typedef struct pins {
    VECTOR(pin) all;
    rerun rerun;
    table tried_in; /* by pin and world: whether its bug may be there too */
} pins;

typedef enum attribution {
    BY_PIN,
    BY_OTHER_BUG, /* `rerun.last` is that failure, or a mistake; it may have lain behind a pinned one */
    NOT_FAILING,  /* when it is run again */
    UNDECIDED     /* without the pin's faults it has no verdict */
} attribution;

/* `failing` has been seen to fail as `entry` says. */
void pins_add(pins *pins, entry *entry, const schedule *failing);
/* Runs the request on top of `base`. With BY_PIN, `*pinned` is the pin's entry. */
attribution pins_attribute(pins *pins, const schedule *base, request request, bool has_died, entry **pinned);
/* The entry if the schedule fails BY_PIN, or else NULL. */
entry *pins_find(pins *pins, const schedule *failing);
void pins_free(pins *pins);

#endif
