/* A mark is a number that stands for a line of the user's code. 0 stands for none. */
#ifndef JS_MARKS_H
#define JS_MARKS_H

#include "kit/source.h"

/* Whether the file belongs to an installed package, which traces and coverage pass over. */
bool is_package(const char *path);
/* The same, or it has called ao.library(). */
bool is_passed_over(const char *path);
void pass_over(const char *path);

/* A new mark for a line that coverage counts. */
int mark_statement(ao_site site);
int mark_of(ao_site site);
ao_site mark_site(int mark);
void mark_cover(int mark, bool is_in_node);

#endif
