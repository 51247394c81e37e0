/* The core's messages, with a script's names, such as ao.send, in place of C's. */
#ifndef KIT_WORDS_H
#define KIT_WORDS_H

#include <anyorder/text.h>

void words_translate(ao_text *out, const char *words);

#endif
