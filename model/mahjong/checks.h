/* What must hold in every scenario. */
#ifndef MAHJONG_CHECKS_H
#define MAHJONG_CHECKS_H

#include <anyorder.h>

/* After the nodes have been added. */
void checks_add(ao_world *world);

#endif
