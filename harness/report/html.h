/* A finding as one self-contained web page. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "report/finding.h"

void print_page(text *out, const finding *finding);

#endif
