/* Turns lags into holds that name what they wait for, and back. */
#ifndef SHRINK_HOLDS_H
#define SHRINK_HOLDS_H

#include "shrink/shrinker.h"

/* Holds a delayed message for exactly the event that has to overtake it: a message, or else any other. */
bool shrink_by_naming_overtakers(shrinker *shrinker, bool are_messages);
/* Writes each hold that waits for no message as a lag, where one fails alike, so that its time can be
 * rounded. */
void holds_to_lags(shrinker *shrinker);

#endif
