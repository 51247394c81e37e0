/* MC, the matchmaker. */
#ifndef MAHJONG_MC_H
#define MAHJONG_MC_H

#include <anyorder.h>

void mc_add(ao_world *world);

#endif
