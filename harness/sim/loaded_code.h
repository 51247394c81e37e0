/* Compiled code that a host has loaded into the process, and its coverage counters. */
#ifndef SIM_LOADED_CODE_H
#define SIM_LOADED_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LOADED_EDGE_PLACES = 1 << 16 };

bool anyorder_has_loaded_code(void);

/* Adds the counters to the map, and clears them. With no map it only clears them. */
void anyorder_take_loaded_edges(uint8_t *map, size_t size);

#endif
