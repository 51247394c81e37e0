/* Calls, flags and members are renamed by rule, and the rest by a table. */
#include "kit/words.h"

#include "kit/value.h"

#include <ctype.h>

/* The first that fits is taken. */
static const struct {
    const char *c, *script;
} phrases[] = {{"agree on AO_CRASH and AO_PAUSE", "agree on \"crash\" and \"pause\" in allow"},
               {"agree on AO_CLOCK", "agree on \"clock\" in allow"},
               {"\"nothing\" (in C, AO_NOTHING)", "allow = \"nothing\""},
               {"has no fields callback", "never calls ao.fields"},
               {"has a fields callback", "calls ao.fields"},
               {"start callback", "ao.on_start"},
               {"callback", "function"},
               {" .order", " .order"},
               {" .node", " .node"}};

static bool is_in_name(char character) {
    return value_is_letter(character) || value_is_digit(character);
}

static const char *after(const char *words, const char *start) {
    return strncmp(words, start, strlen(start)) ? NULL : words + strlen(start);
}

/* Adds the script's words for what `words` starts with, and returns the rest. */
static const char *translate_start(ao_text *out, const char *words) {
    for (size_t at = 0; at < COUNT_OF(phrases); at++) {
        const char *rest = after(words, phrases[at].c);
        if (!rest) continue;
        ao_text_add(out, phrases[at].script);
        return rest;
    }
    if (after(words, " .") && value_is_letter(words[2])) {
        ao_text_add(out, " ");
        return words + 2;
    }
    const char *name = after(words, "ao_"), *flag = after(words, "AO_"), *end = words + 1;
    while (is_in_name(*words) && is_in_name(*end)) end++;
    if (flag) {
        ao_text_add(out, out->size || *end ? "allow = \"" : "\""); /* one that stands alone is for a list */
        for (; flag < end; flag++) ao_text_format(out, "%c", tolower((unsigned char)*flag));
        ao_text_add(out, "\"");
        return end;
    }
    if (!name) {
        ao_text_add_bytes(out, words, (size_t)(end - words));
        return end;
    }
    ao_text_format(out, "ao.%.*s", (int)(end - name), name);
    return after(end, "()") ? end + 2 : end;
}

void words_translate(ao_text *out, const char *words) {
    while (*words) words = translate_start(out, words);
}
