/* Turns a module, with all that it imports, into one script. esbuild does the work. */
#ifndef JS_BUNDLE_H
#define JS_BUNDLE_H

#include "js/load/source_map.h"

/* The script is a function of `module`, `exports` and `require`, less its closing "})". If `text` is given,
 * it is the module, and stands in the file at `path`. False comes with a problem. */
bool bundle(const char *path, const char *text, ao_text *script, source_map *map, ao_text *problem);

#endif
