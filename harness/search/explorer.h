/* Guides a search by what the nodes do, in a build that has no coverage. It remembers how each behaviour was
 * reached, and goes on from the rare ones. */
#ifndef SEARCH_EXPLORER_H
#define SEARCH_EXPLORER_H

#include "search/input.h"
#include "sim/world.h"

typedef struct explorer explorer;

explorer *explorer_create(void); /* free() it */

/* Where the next run is to note its steps. */
step_notes explorer_notes(explorer *explorer);
/* Learns from the notes of the input's run. Returns whether that did something new. */
bool explorer_learn(explorer *explorer, const ao_world *world, const input *input, uint64_t *random);
/* Makes an input that repeats some run for a while, and then goes another way. False if it knows none. */
bool explorer_branch(const explorer *explorer, input *input, uint64_t *random);

#endif
