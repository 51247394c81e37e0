/* Node code that does one thing, chosen by name, and asserts what must come of it. */
#ifndef CASES_H
#define CASES_H

#include <assert.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each of two nodes calls this once in a run. */
void perform(const char *name);

#ifdef __cplusplus
}
#endif

#define CASE(wanted) if (!strcmp(name, wanted) && ++performed)

#endif
