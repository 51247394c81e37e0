/* JavaScript's names are those of other scripts, in camel case. */
#include "js/runtime/words.h"

#include "kit/words.h"

#include <ctype.h>

void js_translate(ao_text *out, const char *words) {
    ao_text plain = {0};
    words_translate(&plain, words);
    for (const char *at = plain.bytes ? plain.bytes : ""; *at; at++) {
        if (!strncmp(at, "allow = ", strlen("allow = "))) {
            ao_text_add(out, "allow:");
            at += strlen("allow =") - 1;
        } else if (*at == '_' && at > plain.bytes && islower((unsigned char)at[-1]) &&
                   islower((unsigned char)at[1])) {
            ao_text_format(out, "%c", toupper((unsigned char)*++at));
        } else {
            ao_text_add_bytes(out, at, 1);
        }
    }
    ao_text_free(&plain);
}
