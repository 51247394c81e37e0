/* Shows that a search is alive: one changing line on a terminal, and a plain line now and then elsewhere. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "report/finding.h"
#include "report/summary.h"

/* Start it zeroed. It writes to stderr. */
typedef struct progress_line {
    double next_seconds;
    bool is_drawn;
} progress_line;

void progress_show(progress_line *line, const summary *summary);
void progress_show_with(progress_line *line, const summary *summary, const char *more);
void progress_show_shrinking(progress_line *line, const finding *finding);
/* Call it before printing anything else. */
void progress_clear(progress_line *line);

#endif
