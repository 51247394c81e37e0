/* Groups a trace into rows, and picks the rows that explain a failure. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "report/finding.h"

/* A handler with all that it did, or one record outside any handler. */
typedef struct row {
    const record *first, *end;
    unsigned weight; /* how much it explains; 0 for nothing */
    bool shown;
} row;
typedef VECTOR(row) rows;

void rows_build(rows *rows, const trace *trace);
/* Shows all if they are few, and otherwise the weightiest. */
void rows_choose(rows *rows, const finding *finding);

#endif
