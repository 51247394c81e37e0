/* Says which line of which file a place in a bundle came from. Lines and columns count from 0. */
#ifndef JS_SOURCE_MAP_H
#define JS_SOURCE_MAP_H

#include "kit/source.h"

typedef struct position {
    int line, column;
} position;

typedef struct source_map {
    ao_text names, paths; /* interned, for each file: as the bundle has it, and from the working folder */
    ao_text segments;
} source_map;

/* Reads a map in base 64, whose paths start at `folder`. */
bool source_map_read(source_map *map, const char *encoded, const char *folder);
/* Its line counts from 1. It has no file if the bundler made the code up. */
ao_site source_map_find(const source_map *map, position place);

#endif
