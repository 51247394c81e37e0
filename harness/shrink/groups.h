/* Makes the sides of cuts smaller, and one cut of several. */
#ifndef SHRINK_GROUPS_H
#define SHRINK_GROUPS_H

#include "shrink/shrinker.h"

bool shrink_groups(shrinker *shrinker);
/* Adds cuts that could stand for all the cuts among these faults. */
void groups_list_merged(const faults *removed, faults *found);

#endif
