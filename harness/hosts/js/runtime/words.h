/* The core's messages, with JavaScript's names in place of C's. */
#ifndef JS_WORDS_H
#define JS_WORDS_H

#include <anyorder/text.h>

void js_translate(ao_text *out, const char *words);

#endif
