/* Patterns for events: their names, with `*` for a node or a type and the occurrence optional. */
#ifndef SCRIPT_PATTERN_H
#define SCRIPT_PATTERN_H

#include "sim/route.h"

typedef struct pattern {
    event_id event; /* its names may end in `*`; an occurrence of 0 is any */
    const char *text;
} pattern;

/* False comes with a mistake at the site: a name that matches nothing would make a test pass for no reason.
 */
bool pattern_parse(pattern *pattern, ao_world *world, ao_site site, const char *words);
bool pattern_matches_route(const pattern *pattern, const route *route);
bool pattern_matches(const pattern *pattern, const event *event);

#endif
