/* Fields of several nodes that must be equal at the end. */
#ifndef CHECK_AGREEMENT_H
#define CHECK_AGREEMENT_H

#include "sim/world.h"

void agreements_finish_setup(ao_world *world);
/* Reads what the last digest probed, and clears it for the next. */
void agreements_check(ao_world *world);

#endif
