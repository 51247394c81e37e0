/* The languages whose models the tool `anyorder` and its engines load. */
#ifndef TOOL_LANGUAGES_H
#define TOOL_LANGUAGES_H

#include <anyorder/tool.h>

extern const ao_language *const hosted_languages[]; /* ends with NULL */

#endif
