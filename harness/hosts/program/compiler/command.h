/* A compiler's command line, and running other programs. */
#ifndef COMPILER_COMMAND_H
#define COMPILER_COMMAND_H

#include "kit/memory.h"

/* A list of strings that last as long as the process. A zeroed one is empty. */
typedef struct words {
    const char **items;
    size_t count;
} words;

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a declaration */
#define FOR_EACH_WORD(word, list) \
    for (const char *const *word = (list).items; word != (list).items + (list).count; word++)
/* NOLINTEND(bugprone-macro-parentheses) */

void words_add(words *list, const char *word);
void words_add_all(words *list, words more);
/* Adds the parts of `text` between separators. */
void words_add_split(words *list, const char *text, const char *separators);
bool words_have(words list, const char *word);
const char *make_word(const char *format, ...) AO_PRINTF(1, 2);

/* What all code that goes into a node is compiled with. */
#define NODE_FLAGS "-g -fPIC -fno-semantic-interposition -fasynchronous-unwind-tables"

typedef enum command_kind { PASSES_THROUGH, COMPILES, LINKS_LIBRARY, LINKS_PROGRAM } command_kind;

typedef struct command {
    command_kind kind;
    words compiler;
    bool is_cxx;
    const char *output;       /* NULL if it is not given */
    words all;                /* what the compiler gets for the native build */
    words compiling;          /* the flags alone, without those that write other files */
    words sources, languages; /* the second has what -x says of each of the first */
    words files, whole_archives, libraries, folders, linking;
} command;

command command_read(words compiler, words arguments);

/* Returns its exit status. Its output and errors go to the file `log` unless that is NULL. */
int run(words command, const char *log);
/* A new path in a folder that is removed at the exit. */
const char *scratch_path(const char *suffix);
void write_whole_file(const char *path, const void *bytes, size_t size);
_Noreturn void give_up(const char *format, ...) AO_PRINTF(1, 2);

#endif
