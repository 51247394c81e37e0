/* GC, the gateway. */
#ifndef MAHJONG_GC_H
#define MAHJONG_GC_H

#include <anyorder.h>

void gc_add(ao_world *world);

#endif
