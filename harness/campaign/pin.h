/* A pinned bug as a pattern: where it fails, and what its faults aim at. */
#ifndef CAMPAIGN_PIN_H
#define CAMPAIGN_PIN_H

#include "campaign/rerun.h"
#include "report/entry.h"

/* A fault without its occurrence, its times, and which copies of its nodes it hits. A hold counts as a lag.
 */
typedef struct target {
    fault_kind kind;
    uint64_t route;
} target;

typedef struct pin {
    entry *entry;
    schedule schedule;
    uint64_t world, place;
    VECTOR(target) targets;
} pin;

/* All of these work on the failure in `rerun->last`. */

/* A hash of its kind, property and line, and of the handler that it happened in. */
uint64_t failure_place(const rerun *rerun);
/* Deletes faults while it fails at the same place. */
void failure_reduce(rerun *rerun);
pin pin_create(rerun *rerun, entry *entry);
void pin_free(pin *pin);

bool target_is_hit(const rerun *rerun, const target *target, const fault *fault);
/* Whether it has each of the pin's faults. If those are all of messages, it must need no crash or choice
 * besides. This changes `rerun->last`. */
bool pin_explains(const pin *pin, rerun *rerun, const faults *fired);
/* Whether it does so once other faults are replaced by the delays and losses that they cause on the pin's
 * routes. Adds those that were replaced to `replaced`. This changes `rerun->last`. */
bool pin_explains_effects(const pin *pin, rerun *rerun, const faults *reduced, faults *replaced);

#endif
