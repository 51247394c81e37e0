/* The core's messages, with Lua's names in place of C's. */
#ifndef LUA_WORDS_H
#define LUA_WORDS_H

#include <anyorder/text.h>

void words_translate(ao_text *out, const char *words);

#endif
