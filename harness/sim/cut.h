/* The two sides of a cut: as its line names them, and as an array by node index. */
#ifndef SIM_CUT_H
#define SIM_CUT_H

#include "sim/node.h"

enum { OUTSIDE_CUT, NEAR_SIDE, FAR_SIDE };

/* They last the run. */
const uint8_t *cut_sides(ao_world *world, const fault *cut);
/* The cut with those sides, neither of which is empty, and no times yet. Its lists become names, which are
 * never freed: so a search must draw from a bounded set. */
fault cut_between(const ao_world *world, const uint8_t *sides, bool one_way);

#endif
