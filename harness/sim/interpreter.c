/* Keeps the host that interprets the model's code, and has it word messages. */
#include "sim/interpreter.h"

#include "base/text.h"

#include <anyorder/host.h>

static const ao_interpreter none;
const ao_interpreter *the_interpreter = &none;

void ao_set_interpreter(const ao_interpreter *interpreter) {
    the_interpreter = interpreter ? interpreter : &none;
}

const char *in_models_words(const char *words) {
    if (!the_interpreter->translate) return words;
    text translated = {0};
    the_interpreter->translate(&translated, words);
    const char *kept = ao_intern(text_string(&translated));
    text_free(&translated);
    return kept;
}
