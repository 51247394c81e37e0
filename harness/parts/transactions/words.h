/* A statement as a list of words, which can be searched, edited and printed again. */
#ifndef PARTS_WORDS_H
#define PARTS_WORDS_H

#include "vector.h"

#include <anyorder/text.h>

typedef enum word_kind { WORD_END, WORD_PLAIN, WORD_QUOTED, WORD_PARAMETER, WORD_SIGN } word_kind;

typedef struct word {
    word_kind kind;
    const char *gap; /* where the spaces and comments before it start */
    const char *start;
    size_t size;
    char *inserted; /* is printed before it */
    bool is_dropped;
} word;

typedef VECTOR(word) words;

/* Reads up to the first semicolon, which becomes the WORD_END. Returns how many bytes that took. */
size_t words_read(words *out, const char *sql);
void words_free(words *words);

/* Whether it is one of the space-separated choices, in any letter case. */
bool word_is(const word *word, const char *choices);
/* Steps over the space-separated phrase if it is next. */
bool words_take(word **next, const char *phrase);
/* The next word, or the one after the brackets that this one opens. */
word *word_after(word *word);
/* The first of the choices outside any further brackets; else the closing bracket or the WORD_END. */
word *words_find(word *from, const char *choices);
/* Where the phrase first occurs, in any brackets; else NULL. */
word *words_search(word *from, const char *phrase);
/* Without its quotes. Free it with sqlite3_free(). */
char *word_name(const word *word);

/* The rest is a format of sqlite3_mprintf(). */
void word_insert(word *before, const char *format, ...);
void words_drop(word *from, const word *to);
/* What is not edited is printed as it was, since SQLite names a result's columns by their text. */
void words_print(ao_text *out, const word *from, const word *to);

#endif
